import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasTool, temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { describe, isUnimarc, kindOf, marcTriples, titleOf, toIso2709, toMarcXml } from '../../src/index.ts';
import { book, bytes, emma, field, LEADER, noteKinds, rawIso, read, titleIn, titles, unimarc } from './samples.ts';

const id = { tag: '001', value: '1' };
const authority = (sets, ...fields) => ({
  leader: '00000nx  b2200000   45  ',
  fields: [id, field('100', '  ', `a20200101afrey${sets.padEnd(8)}ba0`), ...fields],
});
const file = (sets, ...raws) => bytes(raws.map((raw) => rawIso(unimarc(sets, raw), ' ')).join(''));
const pairsOf = (record) =>
  marcTriples('urn:x:1', record).map(({ predicate, object }) => `${/\w+(?=>)/.exec(predicate)} ${object}`);

test.each([
  ['a book', unimarc('50', 'Emma'), true],
  ['a book with no 200', { leader: LEADER, fields: unimarc('50', '').fields.slice(0, 2) }, true],
  ['a book with no 100', { leader: LEADER, fields: [id, field('200', '1 ', 'aEmma')] }, true],
  ['a record with only its source', { leader: LEADER, fields: [id, field('801', ' 0', 'aFR', 'bAbes')] }, true],
  ['a bare deletion', { leader: '00000dam0 2200000   450 ', fields: [id] }, true],
  ['an authority with its heading in 245', authority('50', field('245', '  ', 'aAusten')), true],
  ['a MARC 21 book', emma, false],
  ['a MARC 21 book with a local 200', book('1', 'Emma', field('200', '  ', 'ax')), false],
  ['a MARC 21 deletion', { leader: LEADER, fields: [id] }, false],
  [
    'a MARC 21 authority',
    { leader: '00000nz  a2200000n  4500', fields: [id, field('100', '1 ', 'aAusten, Jane, 1775-1817')] },
    false,
  ],
  ['MARC 21 holdings', { leader: '00000nx  a2200000   4500', fields: [id, field('852', '0 ', 'aMain')] }, false],
])('whether %s is UNIMARC', (_name, record, expected) => {
  expect(isUnimarc(record)).toBe(expected);
});

test('a book is indexed from its own fields', () => {
  const record = unimarc(
    '50',
    ['\x98Les \x9cétés', 'bTexte imprimé', 'eroman', 'h2', 'iLa rivière', 'dSummers', 'ea novel', 'fAnne Exemple'],
    field('010', '  ', 'a0-306-40615-2'),
    field('011', '  ', 'a1234-5679'),
    field('017', '70', 'a10.1234/a', '2doi'),
    field('020', '  ', 'aFR', 'b0306406152'),
    field('101', '0 ', 'afre', 'ceng'),
    field('210', '  ', 'aLyon', 'cAtelier du quai', 'd2018'),
    field('214', ' 3', 'cImprimerie'),
    field('606', '  ', 'aRivières', 'yFrance', '2rameau'),
    field('700', ' 1', 'aExemple', 'bAnne', 'f1950-'),
    field('702', ' 1', 'aModèle', 'bBo', '4730'),
    field('856', '4 ', 'uhttps://example.org/a'),
  );
  expect(describe({ format: 'marc', id: 'u1', data: record })).toEqual({
    title: 'Les étés : roman. 2, La rivière',
    doi: '10.1234/a',
  });
  expect(titleOf(record, 'a')).toBe('Les étés');
  expect(pairsOf(record).slice(2)).toEqual([
    'datePublished "2019"',
    'identifier "10.1234/a"',
    'sameAs <https://doi.org/10.1234/a>',
    'alternateName "Summers"',
    'isbn "0306406152"',
    'issn "1234-5679"',
    'inLanguage "fr"',
    'language <http://id.loc.gov/vocabulary/languages/fre>',
    'publisher "Atelier du quai"',
    'about "Rivières -- France"',
    'creator "Exemple, Anne"',
    'contributor "Modèle, Bo"',
    'url <https://example.org/a>',
  ]);
});

test("an authority record's 200 is a name and no title", () => {
  const record = authority('50', field('200', ' 1', 'aExemple', 'bAnne'));
  expect([kindOf(record), titleOf(record)]).toEqual(['authority', undefined]);
  expect(pairsOf(record)).toEqual(['type <http://schema.org/Thing>', 'name "Exemple, Anne"']);
});

test.each([
  ['Die Stra\xfbe', 'Die Straße'],
  ['\xc2Etudes marines', 'Études marines'],
  ['Le caf\xc2e du port', 'Le café du port'],
])('ISO 5426 %j is %s, and field 100 then names Unicode', async (raw, title) => {
  const [{ record, notes }] = await read(file('0103', raw));
  expect([record.fields, record.leader[9], notes]).toEqual([unimarc('50', title).fields, ' ', []]);
});

test.skipIf(!hasTool('yaz-marcdump'))('every code of ISO 5426 is decoded as yaz decodes it', async () => {
  const raws = Array.from({ length: 0x7f }, (_, n) => `${String.fromCharCode(0x80 + n)}e`);
  const path = join(temporaryFolder(), 'codes.mrc');
  writeFileSync(path, file('0103', ...raws));
  const output = execFileSync('yaz-marcdump', ['-f', 'iso5426', '-t', 'utf8', path]).toString().normalize('NFC');
  const expected = [...output.matchAll(/^200 1 {2}\$a (.*)$/gm)].map(([, title]) => title);
  const found = await titles(file('0103', ...raws), { encoding: 'iso5426' });
  // yaz drops a code that stands for nothing, without a word.
  const isDefined = (_, n) => expected[n] !== 'e';
  expect(expected.filter(isDefined).length).toBeGreaterThan(70);
  expect(found.filter(isDefined)).toEqual(expected.filter(isDefined));
});

test('the bytes count for more than the character sets that field 100 names', async () => {
  expect(await titles(file('50', 'caf\xc2e'))).toEqual(['café']);
  expect(await titles(file('0103', 'caf\xe2e'))).toEqual(['café']);
  expect(await titles(file('0103', 'caf\xe9', 'M\xfcller'))).toEqual(['rejected', 'rejected']);
  const [parsed] = await read(file('0103', 'caf\xc3\xa9'));
  expect([parsed.record.fields, noteKinds(parsed)]).toEqual([unimarc('50', 'café').fields, ['repaired']]);
  expect((await read(file('50', 'caf\xc3\xa9')))[0].notes).toEqual([]);
});

test('ISO 5426 that only field 100 vouches for has a note', async () => {
  const [parsed] = await read(file('0103', 'K\xf9benhavn'));
  expect([titleIn(parsed), noteKinds(parsed)]).toEqual(['København', ['doubtful-encoding']]);
});

test("leader/09 is an authority record's kind of entity, and is kept", async () => {
  const record = authority('0103', field('210', '02', 'aMusée'));
  for (const written of [toIso2709(record).bytes, toMarcXml(record)]) {
    const [parsed] = await read(written);
    expect([parsed.record.leader[9], parsed.record.fields[1], parsed.notes]).toEqual([
      'b',
      authority('50').fields[1],
      [],
    ]);
  }
});

test('a leader that has lost its last blank is whole', async () => {
  const [{ record }] = await read('=LDR  00000nam0 2200000   450\n=200  1\\$aEmma');
  expect(record.leader).toBe('00000nam0 2200000   450 ');
});
