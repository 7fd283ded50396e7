import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasTool, temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { tables } from '../../src/marc/marc8/tables.ts';
import { book, bytes, field, rawIso, read, titleIn, titles } from './samples.ts';

const labelled = (label, title) => bytes(rawIso(book('1', title), label));

test.each([
  ['M\xe8uller', 'Müller'],
  ['\xc5Te vas?', '¿Te vas?'],
  ['Espa\xe4na', 'España'],
  ['Vi\xf2\xe3et', 'Việt'],
  ['\xa1\xe2od\xe2z', 'Łódź'],
  ['\xebt\xecsar', 't\u0361sar'],
  ['\x1b(NmOSKWA\x1b(B 1812', 'Москва 1812'],
  ['\x1b)N\xed\xcf\xd3\xcb\xd7\xc1\x1b)!E \xe2e', 'Москва é'],
  ['\x1b(2ylem', 'שלום'],
  ['\x1b(3cJGH', 'كتاب'],
  ['\x1b(Sabd', 'αβγ'],
  ['H\x1bb2\x1bsO x\x1bp2\x1bs \x1bga\x1bs', 'H₂O x² α'],
  ['\x1b$1!0!!0"\x1b(B.', '一丁.'],
  ['&#x2019;&#x2000B; \xe2&#x03b1; &amp;', '’𠀋 ά &amp;'],
])('MARC-8 %j is %s', async (raw, title) => {
  const [parsed] = await read(labelled(' ', raw));
  expect([titleIn(parsed), parsed.notes, parsed.record.leader[9]]).toEqual([title, [], 'a']);
});

test.each([
  [' ', '\xc3\xbc', 'leader/09 said MARC-8, but the text is UTF-8'],
  ['a', '\xe8u', 'leader/09 said UTF-8, but the text is MARC-8'],
])('leader/09 %j over the bytes %j gives ü, with a note', async (label, raw, text) => {
  const [parsed] = await read(labelled(label, raw));
  expect([titleIn(parsed), parsed.notes]).toEqual(['ü', [{ kind: 'repaired', text }]]);
});

test('a long text keeps every diacritic on its letter', async () => {
  const [parsed] = await read(`=LDR  00000nam  2200000 i 4500\n=245  10$a${'{acute}ex'.repeat(12_000)}`);
  expect(titleIn(parsed)).toBe('éx'.repeat(12_000));
});

test('Unicode stays as it came', async () => {
  expect(await titles(labelled('a', 'u\xcc\x88 &#x0041;'))).toEqual(['u\u0308 &#x0041;']);
});

test.each([
  ['Latin-1', 'G\xe4vle'],
  ['Latin-1', 'Link\xf6ping'],
  ['Latin-1', 'caf\xe9 noir'],
  ['Latin-1', 'M\xfcller'],
  ['Latin-1', '\xc5land'],
  ['Latin-1', 'Fran\xe7ois'],
  ['Latin-1', 'S\xe3o Paulo'],
  ['Latin-1', 'ni\xf1os'],
  ['Latin-1', 'Ren\xe9e'],
  ['Latin-1', 'L\xe4nder'],
  ['Latin-1', 'K\xf6ln'],
  ['Latin-1', 't\xe9cnica'],
  ['Latin-1', '\xa34.50'],
  ['Windows-1251', '\xe2\xee\xe9\xed\xe0 \xe8 \xec\xe8\xf0'],
  ['ISO 5426', 'pr\xc2ejug\xc2es'],
  ['damaged UTF-8', 'pr\xc3\xa9jug\xc3s'],
  ['an unknown character set', '\x1b(Zabc'],
])('%s is rejected under either label: %j', async (_name, raw) => {
  for (const label of ' a') {
    expect(await read(labelled(label, raw))).toMatchObject([
      { id: '1', reason: expect.stringMatching(/is not UTF-8.*--encoding/) },
    ]);
  }
});

test('a stray byte or delimiter among East Asian codes is dropped with a note', async () => {
  const [parsed] = await read(labelled(' ', '\x1b$1!0!\xfd!0"\x1b(B\x1f\x1b$1!0!'));
  expect(titleIn(parsed)).toBe('一丁一');
  expect(parsed.notes[0].text).toMatch(/the byte FD.*delimiter with no code/);
});

test.skipIf(!hasTool('yaz-marcdump'))('every code of every character set is decoded as yaz decodes it', async () => {
  const values = Object.entries(tables).flatMap(([name, runs]) => {
    if (name === 'P') return [];
    const designation = name === '1' ? '\x1b$1' : /[gbp]/.test(name) ? `\x1b${name}` : `\x1b(${name}`;
    const codes = Object.entries(runs).flatMap(([first, run]) =>
      [...run].map((_, n) => Number.parseInt(first, 16) + n),
    );
    return codes.map((code) => `aa${designation}${Buffer.from(code.toString(16), 'hex').toString('latin1')}\x1b(Be`);
  });
  const records = [];
  while (values.length > 0) records.push(rawIso({ fields: [field('500', '  ', ...values.splice(0, 500))] }, ' '));
  const file = join(temporaryFolder(), 'codes.mrc');
  writeFileSync(file, bytes(records.join('')));

  const output = execFileSync('yaz-marcdump', ['-f', 'marc8', '-t', 'utf8', '-o', 'marc', file]).toString();
  const expected = [...output.matchAll(/\x1fa([^\x1e\x1f]*)/g)].map(([, value]) => value.normalize('NFC'));
  const parsed = await read(bytes(records.join('')));
  expect(expected.length).toBeGreaterThan(16_000);
  expect(parsed.flatMap(({ record }) => record.fields[0].subfields.map(({ value }) => value))).toEqual(expected);
});
