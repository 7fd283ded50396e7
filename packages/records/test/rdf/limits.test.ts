import { expect, test } from 'vitest';
import { RDF, read } from './reading.ts';

const P = '@prefix : <urn:> .\n';
const LONG = `https://example.org/${'a'.repeat(50_000)}/`;
const many = (count, text) => Array.from({ length: count }, (_, n) => text(n)).join('');
const xml = (attributes, body) => `<rdf:RDF xmlns:rdf="${RDF}" xmlns:e="urn:" ${attributes}>${body}</rdf:RDF>`;
const json = (context, more = {}) => JSON.stringify({ '@context': context, '@id': 'a', 'p:q': 1, r: 1, ...more });

test.each([
  ['lists', `${P}:s :p ${'('.repeat(200_000)}`, 'brackets are nested more than 100,000 deep on line 2'],
  ['blank nodes', `${P}:s :p ${'[ :p '.repeat(200_000)}`, 'brackets are nested more than 100,000 deep'],
  ['annotations', `${P}:s :p :o ${'{| :p :o '.repeat(101_000)}`, 'brackets are nested more than 100,000 deep'],
  ['quoted triples', `${P}:s :p ${'<< '.repeat(200_000)}`, 'nested deeper than 1024 levels'],
  ['graphs', P + '{'.repeat(200_000), 'not valid Turtle'],
  ['JSON arrays', `{"@id": "urn:s", "urn:p": ${'['.repeat(200_000)}`, 'nested more than 500 deep'],
])('endless %s are refused', async (_, text, reason) => {
  expect((await read(text)).broken).toContain(reason);
});

test('brackets that are closed again do not count', async () => {
  expect((await read(`${P}:s :p ${'(), '.repeat(101_000)} 1 .`)).triples).toHaveLength(101_001);
});

test('JSON-LD is read at the greatest depth that is allowed', async () => {
  const text = `{"@id": "urn:s", ${'"urn:p": {'.repeat(499)}${'}'.repeat(500)}`;
  expect((await read(text)).triples).toHaveLength(499);
});

const chain = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`t${n + 1}`, `t${n}:${'a'.repeat(100)}/`]));

test.each([
  ['a prefix', `@prefix p: <${LONG}> . p:s p:p p:o .`],
  ['a base', `@base <${LONG}> . <s> <p> <o> .`],
  ['a base that grows', `${P}${'BASE # one more\n<a/>\n'.repeat(1000)}<s> <p> <o> .`],
  ['a namespace', xml(`xmlns:p="${LONG}"`, '<p:T/>')],
  ['a default namespace', xml(`xmlns="${LONG}"`, '<T/>')],
  ['a namespace from an entity', `<!DOCTYPE r [<!ENTITY a "${LONG}">]>${xml('xmlns:p="&a;"', '<p:T/>')}`],
  ['an xml:base', xml(`xml:base="${LONG}"`, '<e:T rdf:about="s"/>')],
  ['a JSON-LD prefix', json({ p: LONG })],
  ['a JSON-LD prefix made of others', json({ t0: 'https://example.org/', ...chain })],
  ['a @vocab', json({ '@vocab': LONG })],
  ['a @base', json({ '@base': LONG })],
])('%s of great length is refused', async (_, text) => {
  expect((await read(text)).broken).toMatch(/on line \d+ is longer than 1,024 characters$/);
});

test.each([
  ['Turtle', `${P}<${LONG}> :p ${many(5000, (n) => `${n}, `)} 0 .`],
  ['RDF/XML', xml('', `<e:T rdf:about="${LONG}">${'<e:p/>'.repeat(5000)}</e:T>`)],
  ['JSON-LD', JSON.stringify({ '@id': LONG, 'urn:p': Array(5000).fill(1) })],
])('%s that repeats a long subject thousands of times is refused', async (_, text) => {
  expect((await read(text)).broken).toContain('more than 200 times the length of their text');
});

test('a long IRI that is spelt out each time is read', async () => {
  expect((await read(P + `:s :p <${LONG}> .\n`.repeat(400))).triples).toHaveLength(400);
});

test('a long list of digits is read', async () => {
  expect((await read(`${P}:s :p (${' 1'.repeat(300_000)}) .`)).triples).toHaveLength(600_001);
});

const attributes = (count) => many(count, (n) => ` e:a${n}=""`);

test.each([
  ['one element', `<e:T${attributes(20_001)}/>`],
  ['elements inside each other', `<e:T${attributes(5000)}><e:q/><e:p>`.repeat(5)],
])('too many attributes on %s are refused', async (_, body) => {
  expect((await read(xml('', body))).broken).toContain('more than 20,000 attributes');
});

test('the attributes of elements that are closed do not count', async () => {
  expect((await read(xml('', `<rdf:Description${attributes(5000)}/>`.repeat(5)))).triples).toHaveLength(25_000);
});

test('an XML literal that grows past the size limit by its namespaces is refused', async () => {
  const body = `<e:T><e:p rdf:parseType="Literal">${'<p:a/>'.repeat(1000)}</e:p></e:T>`;
  const { broken } = await read(xml(`xmlns:p="urn:${'a'.repeat(1000)}"`, body), { maxRecordBytes: 65_536 });
  expect(broken).toContain('MAX_RECORD_BYTES (64 KiB)');
});
