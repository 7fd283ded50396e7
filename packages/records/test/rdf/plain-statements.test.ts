import { hasTool } from '@accession/testing';
import { expect, test } from 'vitest';
import { toTurtle } from '../../src/index.ts';
import { Growth } from '../../src/rdf/growth.ts';
import { PlainStatements } from '../../src/rdf/turtle/plain-statements.ts';
import { RDF, rapper, read, unlabelled, XSD } from './reading.ts';

const PREFIXES = `@prefix : <urn:> .\n@prefix xsd: <${XSD}> .\n`;
const PLAIN = String.raw`
# A comment.
<https://example.org/é> a :Book, :Work ;
  :title "Kalevala"@fi-FI , "a \"b\" \\ \n. # <c>", "" ;
  :date "2024-02-29"^^xsd:date; :pages 012;:isOld true ; .
:a.b : :1-.
`;

function readPlain(text) {
  const statements = new PlainStatements(new Growth(1 << 20));
  statements.setPrefix('', 'urn:');
  statements.setPrefix('xsd', XSD);
  const triples = [];
  return { rest: text.slice(statements.read(text, 0, triples)), triples };
}

test.skipIf(!hasTool('rapper'))('plain statements are read as rapper reads them', () => {
  const { triples, rest } = readPlain(PLAIN);
  expect(rest).toBe('\n');
  expect(rapper(toTurtle(triples))).toEqual(rapper(PREFIXES + PLAIN));
});

test.each([
  ['a relative IRI', ':s :p 1, <a> .\n'],
  ['an IRI that needs a repair', ':s :p 1, <urn:a b> .\n'],
  ['an unknown prefix', ':s :p 1, no:a .\n'],
  ['a value that its datatype forbids', ':s :p 1, "2023-02-29"^^xsd:date .\n'],
  ['a datatype that needs a language', `:s :p 1, "a"^^<${RDF}langString> .\n`],
  ['a blank node', ':s :p 1, [] .\n'],
  ['a missing comma', ':s :p 1 ; :q :a :b .\n'],
  ['a comma for a semicolon', ':s :p 1, :q 2 .\n'],
  ['a dot that may be part of a number', ':s :p 1, 2.'],
])('a statement with %s is left whole to the other reader', (_, statement) => {
  const { triples, rest } = readPlain(`:a :b :c . ${statement}`);
  expect(triples).toEqual([{ subject: '<urn:a>', predicate: '<urn:b>', object: '<urn:c>' }]);
  expect(rest).toBe(` ${statement}`);
});

test.skipIf(!hasTool('rapper'))('the two readers agree on where a statement ends, and on prefixes', async () => {
  const others = [':s :p 1 . :s :p """a .\n:not :a :triple .\n""" .', '@prefix : <urn:new:> .', ':s :p [ :q 1.5 ] .'];
  const text = PREFIXES + PLAIN + others.map((other) => other + PLAIN).join('');
  expect(unlabelled(rapper(toTurtle((await read(text)).triples)))).toEqual(unlabelled(rapper(text)));
});

test.each(['\n', '\r\n', '\r'])(
  'an error after plain statements names its line, where lines end in %j',
  async (end) => {
    const { broken } = await read(`${PREFIXES}${`:s :p 1 ;${end} :q 2 .${end}`.repeat(5000)}:s :p no:a .\n`);
    expect(broken).toBe('not valid Turtle: undefined prefix "no:" on line 10003');
  },
);
