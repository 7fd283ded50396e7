import { MarcRecord } from '@natlibfi/marc-record';
import { AlephSequential } from '@natlibfi/marc-record-serializers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toAlephSequential } from '../src/record-load-api/aleph-sequential.ts';

const ID = '000000042';
const recordOf = (values, leader = '00000cam a2200000 i 4500') => ({
  leader,
  fields: [
    { tag: '001', value: ID },
    { tag: '008', value: '260101s2026    fi' },
    { tag: '505', ind1: '0', ind2: ' ', subfields: values.map((value, index) => ({ code: 'atr'[index % 3], value })) },
  ],
});

test("a record is written as NatLibFi's serializer writes it, long fields included", () => {
  const word = fc.constantFrom('yö', 'päivä', 'Kalevala', 'osa.', 'laulu --', 'runo', '中文');
  const value = fc
    .array(word, { minLength: 1, maxLength: 600, size: 'max' })
    .map((words) => `${words.join(' ')} loppu`);
  const leader = fc
    .tuple(fc.constantFrom(...'acdefgijkmoprtuz'), fc.constantFrom(...'abims'))
    .map((type) => `00000n${type.join('')} a2200000 i 4500`);
  fc.assert(
    fc.property(fc.array(value, { minLength: 1, maxLength: 4 }), leader, (values, leader) => {
      const record = recordOf(values, leader);
      expect(toAlephSequential(ID, record).text).toBe(AlephSequential.to(new MarcRecord(record)));
    }),
    { seed: 4, numRuns: 50, endOnFailure: true },
  );
});

test('a long text with no spaces is cut between characters', () => {
  const value = `x${'中文'.repeat(1000)}`;
  const { text } = toAlephSequential(ID, recordOf([value]));
  const pieces = text
    .split('\n')
    .filter((line) => line.includes(' 505'))
    .map((line) => line.slice(18));
  expect(Math.max(...pieces.map((piece) => Buffer.byteLength(piece)))).toBeLessThanOrEqual(1000);
  expect(pieces.join('').replaceAll('$$9^^$$a', '')).toBe(`$$a${value}`);
});

test.each([
  ['one\ntwo', 'line break'],
  ['US$', 'ends in "$"'],
  ['a$$b', 'holds "$$"'],
  ['word '.repeat(8900), '45000 bytes'],
  ['word '.repeat(100_000), '45000 bytes'],
])('a value that Aleph cannot take is named (%#)', (value, reason) => {
  expect(toAlephSequential(ID, recordOf([value])).reason).toContain(reason);
});

test("one of MarcXchange's long subfield codes is refused, since Aleph would read most of it as text", () => {
  const fields = [{ tag: '992', ind1: ' ', ind2: ' ', subfields: [{ code: 'long', value: 'x' }] }];
  expect(toAlephSequential(ID, { ...recordOf([]), fields }).reason).toContain('"long"');
});
