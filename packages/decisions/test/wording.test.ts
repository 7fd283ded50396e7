import { expect, test } from 'vitest';
import { areNamesAlike, areTitlesAlike } from '../src/wording.ts';

test.each([
  ['Harbor lights', 'The harbor lights'],
  ['A history of tides', 'The history of tides'],
  ["L'été", 'Été'],
  ['Harbor lihgts', 'Harbor lights'],
  ['Harbor lights', 'Harbour lights'],
  ['Harbor lights', 'Harbor lights : a memoir'],
  ['Fire tests', 'Fire resistance tests'],
  ['Salt & sand', 'Salt and sand.'],
  ['Data base design', 'Database design'],
  ['Etudes marines', 'Études marines'],
  ['Война и мир', 'Война и мир : роман'],
  ['紅樓夢', '紅樓夢研究'],
])('"%s" and "%s" are one title', (a, b) => {
  expect([areTitlesAlike(a, b), areTitlesAlike(b, a)]).toEqual([true, true]);
});

test.each([
  ['Tides', 'Chemistry'],
  ['History', 'A natural history of the senses'],
  ['Annual report 1990', 'Annual report 1991'],
  ['Fire tests, part 1', 'Fire tests, part 11'],
  ['Report 1-12', 'Report 11-2'],
  ['Fire tests, part II', 'Fire tests, part III'],
  ['Fire tests, part A', 'Fire tests, part B'],
  ['Cat care', 'Car care'],
  ['Fire tests of walls', 'Fire tests of floors'],
  ['Война и мир', 'Анна Каренина'],
  ['紅樓夢', '西遊記'],
  ['The dunes', 'The tides'],
])('"%s" and "%s" are two titles', (a, b) => {
  expect([areTitlesAlike(a, b), areTitlesAlike(b, a)]).toEqual([false, false]);
});

test.each([
  ['Example, Ann', 'Example, Ann.', true],
  ['Example, A.', 'Example, Ann Mary', true],
  ['Exmaple, Ann', 'Example, Ann', true],
  ['Muller, Jorg', 'Müller, Jörg', true],
  ['Example, Ann', 'Example, Bo', false],
  ['Example, Ann', 'Sample, Ann', false],
  ['Adams, B.', 'Young, A. Bo', false],
  ['Smith, J.', 'Jones, S. J.', false],
  ['Harbour Board', 'Forestry Office', false],
])('whether "%s" and "%s" are one name: %s', (a, b, expected) => {
  expect([areNamesAlike(a, b), areNamesAlike(b, a)]).toEqual([expected, expected]);
});
