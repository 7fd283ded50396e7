import { expect, test } from 'vitest';
import { RDF, read } from './reading.ts';

const named = (name) => ({ name, baseIri: `file:///march/${name}` });
const xml = (attributes, about) =>
  `<rdf:RDF xmlns:rdf="${RDF}" xmlns:e="urn:" ${attributes}><e:T rdf:about="${about}"/></rdf:RDF>`;
const json = (id, context = {}) => JSON.stringify({ '@context': context, '@id': id, 'urn:p': 1 });

test.each([
  ['subject', '<>', ' <urn:p> "Ann" .'],
  ['property', '<urn:s>', ' <p> "Ann" .'],
  ['value', '<urn:s>', ' <urn:p> <www.example.org/> .'],
  ['datatype', '<urn:s>', ' <urn:p> "1"^^<int> .'],
  ['value before a graph name', '<urn:s>', ' <urn:p> <#o> <urn:g> .'],
  ['value with an escape', '<urn:s>', ' <urn:p> <caf\\u00E9> . # and a comment'],
])('a line of N-Triples with a relative %s is bad, and is kept as it came', async (_, subject, unparsed) => {
  const { triples } = await read(`${subject}${unparsed}\n<urn:t> <urn:p> "b" .\n`, named('b.nt'));
  expect(triples).toEqual([
    expect.objectContaining({ subject, unparsed, flaw: expect.stringContaining('line 1 has a relative IRI') }),
    { subject: '<urn:t>', predicate: '<urn:p>', object: '"b"' },
  ]);
});

test.each([
  ['Turtle', '<#a> a <#T> .', 'file:///march/b.ttl#a'],
  ['Turtle that could be N-Triples', '<#a> <urn:p> "a" .', 'file:///march/b.ttl#a'],
  ['a prefix', '@prefix : <#> . :a <urn:p> 1 .', 'file:///march/b.ttl#a'],
  ['a base', '@base <../c/> . <a> <urn:p> 1 .', 'file:///c/a'],
  ['RDF/XML', xml('', '/a'), 'file:///a'],
  ['an xml:base', xml('xml:base="c/"', 'a'), 'file:///march/c/a'],
  ['JSON-LD', json('a'), 'file:///march/a'],
  ['a JSON-LD @base', json('a', { '@base': 'c/' }), 'file:///march/c/a'],
])('a relative IRI in %s gets one note', async (_, text, iri) => {
  const { triples } = await read(text, named('b.ttl'));
  expect(triples).toMatchObject([{ subject: `<${iri}>`, notes: [{ kind: 'relative-iri' }] }]);
});

test.each([
  '@base <https://example.org/> . <a> <p> 1 .',
  '@base <file:///march/> . <a> <p> 1 .',
  '<file:///march/a> <urn:p> "a" .',
  xml('xml:base="https://example.org/"', 'a'),
  json('a', { '@base': 'https://example.org/' }),
])('an IRI that the entry states in full or by a base gets no note (%#)', async (text) => {
  const { triples } = await read(text, named('b.nt'));
  expect(triples.map(({ notes, flaw }) => notes ?? flaw)).toEqual([undefined]);
});
