import { describe, expect, test } from 'vitest';
import { objectionTo } from '../src/index.ts';
import { marc } from './samples.ts';

const RULES = { operation: 'UPSERT', allow: [], now: new Date('2026-03-01T12:00:00Z') };
/** Each record is given as its lines, joined by " | ". */
const guardAgainst = (earlier, later, rules = {}) =>
  objectionTo({ ...RULES, ...rules }, ...[earlier, later].map((lines) => marc('001 77', ...lines.split(' | '))))?.guard;

const [TIDES, CHEMISTRY] = ['245 $aTides', '245 $aChemistry'];
const [ISBN, OTHER_ISBN] = ['020 $a9780306406157', '020 $a9781111111113'];

describe('one number in common means the same work', () => {
  test.each([
    ['010 $a  2019000001', '010 $a2019-1'],
    [ISBN, '020 $a0-306-40615-2 (pbk.)'],
    ['022 $a1234-567X', '022 $a1234567x'],
    ['024 $a10.1000/ABC$2doi', '024 $a10.1000/abc$2doi'],
    ['024 $aM230671187$2ismn', '024 $aM-2306-7118-7$2ismn'],
    ['035 $a(OCoLC)ocm00012345', '035 $a(OCoLC)12345'],
    [`010 $a2019000001 | ${ISBN}`, `010 $a2019000002 | ${ISBN}`],
  ])('%s and %s', (earlier, later) => {
    expect(guardAgainst(`${earlier} | ${TIDES}`, `${later} | ${CHEMISTRY}`)).toBeUndefined();
  });
});

test.each([
  '010 $a00000000',
  '010 $aN/A',
  '020 $a0000000000',
  '020 $a999-999-999-9',
  '022 $a0000-0000',
  '024 $anone$2local',
  '035 $a(OCoLC)ocm00000000',
])('the placeholder %s does not make two works one', (number) => {
  expect(guardAgainst(`${number} | ${TIDES}`, `${number} | ${CHEMISTRY}`)).toBe('conflicts');
});

describe('another work', () => {
  test.each([
    ['two kinds of number disagree', `010 $a1 | ${ISBN} | ${TIDES}`, `010 $a2 | ${OTHER_ISBN} | ${TIDES}`],
    ['one disagrees, and the title has more words', `${ISBN} | ${TIDES}`, `${OTHER_ISBN} | ${TIDES} of the harbour`],
    ['one disagrees, and so does $b', `${ISBN} | ${TIDES}$ba guide`, `${OTHER_ISBN} | ${TIDES}$ba novel`],
    ['one disagrees, and so does $n', `${ISBN} | ${TIDES}$n1`, `${OTHER_ISBN} | ${TIDES}$n2`],
    ['one disagrees, and so does $p', `${ISBN} | ${TIDES}$pEast`, `${OTHER_ISBN} | ${TIDES}$pWest`],
    [
      'two books share the ISSN of their series',
      `${ISBN} | 022 $a1234-567X | ${TIDES}`,
      `${OTHER_ISBN} | 022 $a1234-567X | ${CHEMISTRY}`,
    ],
    ['only a link is shared', `${TIDES} | 856 $uhttps://example.org/`, `${CHEMISTRY} | 856 $uhttps://example.org/`],
    ['only the id is shared, as a 035', `035 $a(X)77 | ${TIDES}`, `035 $a(X)77 | ${CHEMISTRY}`],
    ['only a placeholder for a number is shared', `020 $aN/A | ${TIDES}`, `020 $aN/A | ${CHEMISTRY}`],
    ['the author is another', '100 $aAho, Ann | 245 $aPoems', '100 $aBerg, Bo | 245 $aPoems'],
    ['the body is another', '110 $aKent.$bPolice | 245 $aReport', '110 $aKent.$bLibrary | 245 $aReport'],
    ['the title is lost', `${ISBN} | ${TIDES}`, ISBN],
    ['the title has no words', TIDES, '245 $a[...]'],
    ['the title has no words, and a number is shared', `${ISBN} | ${TIDES}`, `${ISBN} | 245 $a???`],
    ['a deletion names another title', TIDES, `LDR dam | ${CHEMISTRY}`],
    ['a deletion names another number', `${ISBN} | ${TIDES}`, `LDR dam | ${OTHER_ISBN}`],
    ['an authority record has another LCCN', 'LDR nz | 010 $an1 | 150 $aTides', 'LDR nz | 010 $an2 | 150 $aTides'],
    ['holdings have another 035', 'LDR nx | 035 $a(X)1', 'LDR nx | 035 $a(X)2'],
  ])('%s', (_, earlier, later) => {
    expect(guardAgainst(earlier, later)).toBe('conflicts');
    expect(guardAgainst(earlier, later, { allow: ['stale', 'deletions'] })).toBe('conflicts');
    expect(guardAgainst(earlier, later, { allow: ['conflicts'] })).toBeUndefined();
  });
});

describe('the same work', () => {
  test.each([
    ['one number disagrees, and the titles are equal', `${ISBN} | ${TIDES} /$cAnn`, `${OTHER_ISBN} | 245 $aTIDES.`],
    ['a number is added', TIDES, `${ISBN} | ${TIDES} of the harbour`],
    ['the 035s are of different systems', `035 $a(A)1 | ${TIDES}`, `035 $a(B)2 | ${TIDES} of the harbour`],
    ['an author is added', TIDES, `100 $aAho, Ann | ${TIDES}`],
    ['a stub gets its title', ISBN, `${ISBN} | ${TIDES}`],
    ['a title without words stays so', '245 $a?', '245 $a? | 500 $aReprint'],
    ['a deletion has only its id', TIDES, 'LDR dam'],
    ['a deletion by DEL has no title', TIDES, 'DEL $aY'],
    ['a deletion by STA has no title', TIDES, 'STA $aDELETED-DEDUP'],
    ['an authority record has a new heading', 'LDR nz | 150 $aTides', 'LDR cz | 150 $aOcean currents'],
    ['holdings have moved', 'LDR nx | 852 $bmain', 'LDR cx | 852 $bannex'],
  ])('%s', (_, earlier, later) => expect(guardAgainst(earlier, later)).toBeUndefined());

  test('under DELETE, a record needs no title', () => {
    expect(guardAgainst(TIDES, 'LDR nam', { operation: 'DELETE' })).toBeUndefined();
  });
});

test.each([
  ['20210110120000.0', '20210109120000.0', 'stale'],
  ['20210110120000.5', '20210110120000.4', 'stale'],
  ['20210110120000.0', '20210110120000.0', undefined],
  ['20210109120000.0', '20210110120000.0', undefined],
  ['20620101000000.0', '20210110120000.0', undefined],
  ['20260401000000.0', '20260228120000.0', undefined],
  ['99999999999999.9', '20210110120000.0', undefined],
  ['20210110120000.0', '', undefined],
])('after a 005 of %s, one of "%s" is %s', (earlier, later, guard) => {
  const records = [earlier, later].map((time) => `005 ${time} | ${TIDES}`);
  expect(guardAgainst(...records)).toBe(guard);
  expect(guardAgainst(...records, { allow: ['stale'] })).toBeUndefined();
});
