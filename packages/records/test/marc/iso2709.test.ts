import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasTool, temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { MARCXML_CLOSING, MARCXML_OPENING, toIso2709, toMarcXml } from '../../src/index.ts';
import { book, bytes, candide, emma, faust, field, rawIso, read, titles } from './samples.ts';

const between = (middle) => bytes(rawIso(emma) + middle + rawIso(faust));
const overwritten = (raw, at, text) => raw.slice(0, at) + text + raw.slice(at + text.length);
const sound = rawIso(candide);

test.each([
  ['a length that is too short', overwritten(sound, 0, '00030'), 'the leader gave the length "00030" for 64 bytes'],
  ['a length that is too long', overwritten(sound, 0, '99999'), 'the leader gave the length "99999" for 64 bytes'],
  ['a wrong base address', overwritten(sound, 12, '00050'), 'the leader gave the base address "00050" for 49'],
  ['a wrong offset', overwritten(sound, 43, '00007'), 'the directory gave wrong offsets'],
  ['a wrong field length', overwritten(sound, 39, '0011'), 'the directory gave wrong lengths'],
  ['no record terminator', sound.slice(0, -1), 'the record had no terminator'],
])('a record with %s is repaired with a note', async (_name, middle, text) => {
  const parsed = await read(between(middle));
  expect(parsed.map(({ record }) => record.fields)).toEqual([emma.fields, candide.fields, faust.fields]);
  expect(parsed.map(({ notes }) => notes)).toEqual([[], [{ kind: 'repaired', text }], []]);
});

test.each([
  ['a 23-character leader', sound.slice(0, 23) + sound.slice(24), 'has 23 characters: expected 24'],
  ['no usable directory', overwritten(sound, 27, '999999999245888888888'), 'both the lengths and the offsets'],
  ['a lost field terminator', sound.replace('\x1e10', ' 10'), 'its directory lists 2 fields, but 1 end'],
  ['text before the first subfield', sound.replace('\x1fa', '$a'), 'field 245 begins "10$aCandide"'],
])('a record with %s is rejected with its place and its bytes', async (_name, middle, reason) => {
  expect(await read(between(middle))).toMatchObject([
    { kind: 'marc' },
    {
      kind: 'unreadable',
      reason: expect.stringContaining(reason),
      place: { number: 2, byte: rawIso(emma).length },
      original: { syntax: 'iso2709', bytes: bytes(middle) },
    },
    { kind: 'marc' },
  ]);
});

test('fields stored in another order than the directory lists them keep their tags', async () => {
  const swapped = sound.slice(0, 24) + sound.slice(36, 48) + sound.slice(24, 36) + sound.slice(48);
  expect(await read(bytes(swapped))).toMatchObject([{ record: { fields: candide.fields.toReversed() }, notes: [] }]);
});

test('a record over 99,999 bytes loads, and so does the next', async () => {
  const contents = Array(12).fill(`  \x1fa${'x'.repeat(8995)}\x1e`);
  const directory = contents.map((_, n) => `5009000${String(n * 9000).padStart(5, '0')}`).join('');
  const large = `08170nam a2200169 i 4500${directory}\x1e${contents.join('')}\x1d`;
  const [first, second] = await read(bytes(large + sound));
  expect(first.record.fields).toEqual(Array(12).fill(field('500', '  ', `a${'x'.repeat(8995)}`)));
  expect(second.record.fields).toEqual(candide.fields);
});

test.each(['\n', '\r\n', '\0\0\0', '\x1d', '  \n'])('%j after each record is no record', async (padding) => {
  const parsed = await read(bytes(`\xef\xbb\xbf${rawIso(emma)}${padding}${sound}${padding}\x1a`));
  expect(parsed).toMatchObject([emma, candide].map(({ fields }) => ({ record: { fields }, notes: [] })));
});

test('a cut record gets a terminator in the file of rejects', async () => {
  const [, cut] = await read(bytes(rawIso(emma) + sound.slice(0, 55)));
  expect(cut.original.bytes).toEqual(bytes(`${sound.slice(0, 55)}\x1d`));
});

test('a control character is dropped with a note, since no dump could hold it', async () => {
  expect(await read(bytes(rawIso(book('1', 'Em\x14ma'))))).toMatchObject([
    { record: { fields: emma.fields }, notes: [{ text: 'control characters were dropped from field 245' }] },
  ]);
});

test('a bad record is rejected with its id, where that can be read', async () => {
  const [parsed] = await read(bytes(rawIso(book('7', 'Emma', field('5?0', '  ', 'ax')))));
  expect(parsed).toMatchObject({ id: '7', reason: 'a field has the tag "5?0": expected three digits or letters' });
  expect(await titles(between(rawIso({ fields: [] })))).toEqual(['Emma', 'rejected', 'Faust']);
});

test('what ISO 2709 cannot hold is refused with the cause', () => {
  const note = (length) => field('500', '  ', `a${'x'.repeat(length)}`);
  expect(toIso2709(book('1', 'Emma', note(9994))).kind).toBe('written');
  expect(toIso2709(book('1', 'Emma', note(9995))).reason).toContain('field 500 has 10000 bytes');
  expect(toIso2709(book('1', 'Emma', ...Array(12).fill(note(9000)))).reason).toContain('may have 99,999');
});

test.skipIf(!hasTool('yaz-marcdump'))('yaz turns our MARCXML into the bytes of our ISO 2709', () => {
  const record = book('1', ' é中 <&> "a"\r\n\tb ', field('500', '"<', '&x'));
  const file = join(temporaryFolder(), 'record.xml');
  writeFileSync(file, MARCXML_OPENING + toMarcXml({ ...record, leader: '00000nam  2200000 i 4500' }) + MARCXML_CLOSING);
  expect(toIso2709(record).bytes).toEqual(execFileSync('yaz-marcdump', ['-i', 'marcxml', '-o', 'marc', file]));
});
