import { hasTool } from '@accession/testing';
import { expect, test } from 'vitest';
import { toTurtle } from '../../src/index.ts';
import { rapper, read, unlabelled, XSD } from './reading.ts';

const PREFIX = '@prefix ex: <https://example.org/> .\n';

test.each([
  [`"05"^^<${XSD}int>`, `"05"^^<${XSD}int>`],
  ['1.50', `"1.50"^^<${XSD}decimal>`],
  ['+007', `"+007"^^<${XSD}integer>`],
  ['1.0e3', `"1.0e3"^^<${XSD}double>`],
  ['false', `"false"^^<${XSD}boolean>`],
  ['"colour"@en-GB', '"colour"@en-GB'],
  [`"a"^^<${XSD}string>`, `"a"^^<${XSD}string>`],
  ['"""a\r\n"b" \\\\ \\u0001"""', '"a\\r\\n\\"b\\" \\\\ \\u0001"'],
  ['"e\u0301"', '"e\u0301"'],
  ['"\\uD83D\\uDCDA \\\\uD83D"', '"📚 \\\\uD83D"'],
  ['<../other#x>', '<https://example.org/other#x>'],
])('the value %s keeps its spelling', async (given, expected) => {
  const { triples } = await read(`${PREFIX}ex:s ex:p ${given} .`);
  expect(triples.map(({ object }) => object)).toEqual([expected]);
});

test.skipIf(!hasTool('rapper'))('what is read and written again is the same to rapper', async () => {
  const text = `${PREFIX}@base <https://example.org/b/> .
    <l’été–1> a ex:Book, ex:Work ; ex:title "Kalevala"@fi-FI, '''two\nlines''', "\\t\\U0001F4DA\\u007F" ;
      ex:parts ( 1 [ ex:n 2.0 ] () ) ; ex:a\\.b ex:, <#x> .
    PREFIX a: <urn:a:>
    _:x a:b _:x . [] a:c [] .`;
  expect(unlabelled(rapper(toTurtle((await read(text)).triples)))).toEqual(unlabelled(rapper(text)));
});

test.each([
  ['N-Quads', '<urn:s> <urn:p> "1" .\n<urn:s> <urn:p> "2" <urn:g> .\n'],
  ['TriG', '{ <urn:s> <urn:p> "1" }\n<urn:g> { <urn:s> <urn:p> "2" }'],
  ['TriG with GRAPH', 'PREFIX u: <urn:>\nu:s u:p "1" .\nGRAPH u:g { u:s u:p "2" . }'],
])('%s loses its graph names, with a note', async (_, text) => {
  const { lines, triples } = await read(text);
  expect(lines).toEqual(['<urn:s> <urn:p> "1" .', '<urn:s> <urn:p> "2" .']);
  expect(triples.map(({ notes }) => notes?.[0].kind)).toEqual([undefined, 'graph-name-dropped']);
});

test.each([
  ['a missing comma', `${PREFIX}ex:s ex:p ex:a ex:b .`, 'expected punctuation after the value on line 2'],
  ['a missing full stop', `${PREFIX}ex:s ex:p "a"\nex:t ex:p "b" .`, 'expected punctuation after the value on line 2'],
  ['a cut file', `${PREFIX}ex:s ex:p`, 'the end of the file on line 2'],
  [
    'a subject that stands alone',
    '<urn:s>\n<urn:t> <urn:p> <urn:o>\n.',
    'expected punctuation after the value on line 2',
  ],
  ['an open string', `${PREFIX}ex:s ex:p "a .\nex:t ex:p "b" .`, 'line 2'],
  ['a no-break space', `${PREFIX}ex:s ex:p \u00a0"a" .`, 'no-break'],
  ['no prefixes', 'ex:s a ex:Book ;\n  ex:p "a" .', 'undefined prefix "ex:" on line 1'],
  ['a first line of junk', `Exported today\n${PREFIX}ex:s ex:p "b" .`, '"Exported" on line 1'],
  ['a damaged directive', '@prefix ex <https://example.org/> .\n', 'line 1'],
  ['Latin-1', Buffer.from(`${PREFIX}ex:s ex:p "café" .`, 'latin1'), 'not valid UTF-8'],
])('Turtle with %s is broken, and not ignored', async (_, text, reason) => {
  expect((await read(text)).broken).toContain(reason);
});

test('a term with no end is refused at the size limit', async () => {
  const { broken } = await read(`${PREFIX}ex:s ex:p """${'a'.repeat(500_000)}`, { maxRecordBytes: 1024 });
  expect(broken).toBe('a term after line 2 has no end within MAX_RECORD_BYTES (1 KiB)');
});

test('characters that an IRI must escape are escaped, with a note', async () => {
  const { triples } = await read('<urn:s> <urn:p> <https://example.org/a b|{c}> .');
  expect(triples).toMatchObject([{ object: '<https://example.org/a%20b%7C%7Bc%7D>', notes: [{ kind: 'repaired' }] }]);
});

test.each([
  ['"a\\u0000b"', 'U+0000'],
  ['"a\uffffb"', 'U+FFFF'],
  ['<urn:a\u0085b>', 'U+0085'],
  ['<<( <urn:a> <urn:b> "c" )>>', 'triple term'],
  ['"a"@ar--rtl', 'text direction'],
])('the value %s, which no dump could hold, marks its triple alone', async (value, flaw) => {
  const { triples } = await read(`<urn:s> <urn:p> ${value} .\n<urn:t> <urn:p> "b" .`);
  expect(triples.map((triple) => triple.flaw)).toEqual([expect.stringContaining(flaw), undefined]);
});

test('Turtle that begins with a list is not ignored', async () => {
  expect((await read('( 1 ) <urn:p> <urn:o> .')).lines).toHaveLength(3);
});
