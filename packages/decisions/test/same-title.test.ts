import { expect, test } from 'vitest';
import { groupsOfSameTitle, isSameTitle, titleKeysOf } from '../src/index.ts';
import { marc } from './samples.ts';

const keysOf = (lines) => titleKeysOf(marc(...lines.split(' | ')));
const areSame = (...records) => {
  const [a, b] = records.map(keysOf);
  return Boolean(a && b && isSameTitle(a, b));
};
const [TIDES, ISBN, DOI] = ['245 $aTides', '020 $a9780306406157', '024 $a10.1000/abc$2doi'];

test.each([
  [`${ISBN} | ${TIDES}`, '020 $a0-306-40615-2 | 245 $aThe tides :$ba history /$cby A. Moon.'],
  [`${DOI} | ${TIDES}`, `856 $uhttps://doi.org/10.1000/ABC | ${TIDES}`],
  [`035 $a(OCoLC)12345 | ${TIDES}`, `001 ocm00012345 | ${TIDES}`],
  [`010 $a2019000001 | ${TIDES}`, `010 $a2019-1 | ${ISBN} | ${TIDES}`],
  [`LDR nas | 022 $a1234-567X | ${TIDES}`, `LDR nas | 022 $a1234567x | ${TIDES}`],
  [`${ISBN} | 245 $aTides.$nVolume 2`, `${ISBN} | 245 $aTides, volume 2`],
])('the same title: %s and %s', (a, b) => {
  expect(areSame(a, b)).toBe(true);
});

test.each([
  [`${ISBN} | ${TIDES}`, `${ISBN} | 245 $aChemistry`],
  [`${ISBN} | ${TIDES}`, `020 $a9781111111113$z9780306406157 | ${TIDES}`],
  [`${ISBN} | ${TIDES}`, `${DOI} | 776 $z9780306406157 | ${TIDES}`],
  [`001 1 | ${TIDES}`, `001 1 | ${TIDES}`],
  [`035 $a17 | ${TIDES}`, `035 $a17 | ${TIDES}`],
  [`022 $a1234-567X | ${TIDES}`, `022 $a1234-567X | ${TIDES}`],
  [`010 $a2019000001 | ${ISBN} | ${TIDES}`, `010 $a2019000001 | 020 $a9781111111113 | ${TIDES}`],
  [`${ISBN} | 245 $aTides.$nVolume 1`, `${ISBN} | 245 $aTides.$nVolume 2`],
  [`${ISBN} | ${TIDES}`, `${ISBN} | 245 $aTides.$pAtlas`],
  [`${ISBN} | ${TIDES}`, `LDR nx | ${ISBN} | ${TIDES}`],
])('not the same title: %s and %s', (a, b) => {
  expect(areSame(a, b)).toBe(false);
});

test('a record with two numbers joins those that have one each', () => {
  const records = [
    `${ISBN} | ${TIDES}`,
    `${ISBN} | 245 $aChemistry`,
    `${DOI} | ${TIDES}`,
    `${ISBN} | ${DOI} | ${TIDES}`,
  ];
  expect(groupsOfSameTitle(records, keysOf)).toEqual([[records[0], records[2], records[3]], [records[1]]]);
});

test('a short title does not join two that disagree', () => {
  const records = ['Tides 1990', 'Tides', 'Tides 1991'].map((title) => `${ISBN} | 245 $a${title}`);
  expect(groupsOfSameTitle(records, keysOf)).toEqual([[records[0], records[1]], [records[2]]]);
});
