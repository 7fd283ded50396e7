// What one format says, and another has no place for.
import { expect, test } from 'vitest';
import { kindOf, originalOf, toMarcXml } from '../src/index.ts';
import { noteKinds, read } from './marc/samples.ts';

test.each([
  ['HO', '^', 'holdings'],
  ['AU', '^', 'authority'],
  ['BK', '^', 'bibliographic'],
  ['HO', 'a', 'bibliographic'],
])('in Aleph Sequential, FMT %s with the leader/06 "%s" is a %s record', async (format, type, kind) => {
  const lines = [`FMT   L ${format}`, `LDR   L ^^^^^d${type}^^^22^^^^^^^^4500`, '001   L 1'];
  const [{ record }] = await read(Buffer.from(lines.map((line) => `000000001 ${line}\n`).join('')));
  expect(kindOf(record)).toBe(kind);
});

test('a long subfield code gets a note, goes into the text in MARCXML, and stays in a reject', async () => {
  const [parsed] = await read(
    Buffer.from(`<record xmlns="info:lc/xmlns/marcxchange-v2"><leader>00000nam a2200000 i 4500</leader>
      <datafield tag="852" ind1=" " ind2=" "><subfield code="shelf">12</subfield></datafield></record>`),
  );
  expect(noteKinds(parsed)).toEqual(['long-subfield-code']);
  expect(toMarcXml(parsed.record)).toContain('<subfield code="?">shelf=12</subfield>');
  const reject = originalOf({ format: 'marc', id: '', data: parsed.record }, 'marcxml');
  expect(reject.bytes.toString()).toContain('<subfield code="shelf">12</subfield>');
});

test.each([
  [{}, { '@value': 'كتاب', '@direction': 'rtl' }],
  [{ '@direction': 'rtl' }, 'كتاب'],
])('a direction in JSON-LD is dropped with a note', async (context, value) => {
  const json = { '@context': context, '@id': 'https://example.org/a', 'https://example.org/title': value };
  const [{ triples }] = await read(Buffer.from(JSON.stringify(json)));
  expect(triples).toMatchObject([{ object: '"كتاب"', notes: [{ kind: 'direction-dropped' }] }]);
});

test('of a key that a JSON-LD object has twice the last is read, and only that object gets a note', async () => {
  const node = (id, more = '') => `{"@id": "urn:${id}", ${more} "urn:title": "a: b"}`;
  const nodes = [node('a'), node('b', '"urn:title": "lost",'), node('c')];
  for (const json of [`{"@context": {}, "@graph": [${nodes}]}`, `[${nodes}]`]) {
    const triples = (await read(Buffer.from(json))).flatMap((parsed) => parsed.triples);
    expect(triples.map(({ notes }) => notes?.[0].kind)).toEqual([undefined, 'key-twice', undefined]);
  }
});
