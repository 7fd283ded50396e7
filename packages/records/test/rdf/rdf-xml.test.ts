import { hasTool } from '@accession/testing';
import { expect, test } from 'vitest';
import { toTurtle } from '../../src/index.ts';
import { BASE, RDF, rapper, read, unlabelled } from './reading.ts';

const NAMESPACES = `xmlns:rdf="${RDF}" xmlns:e="https://example.org/"`;
const document = (body) => `<rdf:RDF ${NAMESPACES}>${body}</rdf:RDF>`;
const about = (body) => document(`<rdf:Description rdf:about="urn:s">${body}</rdf:Description>`);
const objects = async (text) => (await read(text)).triples.map(({ object }) => object);

test.skipIf(!hasTool('rapper')).each([
  ['typed and nested nodes', document('<e:Book rdf:about="a"><e:by><e:Person><e:n>é</e:n></e:Person></e:by></e:Book>')],
  ['a node as the root', `<e:Book ${NAMESPACES} rdf:about="urn:s" e:title="a"><e:p>b</e:p></e:Book>`],
  ['text around comments and CDATA', about('<e:p> a<!-- b -->c<![CDATA[<d>]]>&amp;&#233; </e:p><e:q/><e:r> </e:r>')],
  [
    'languages and datatypes',
    about('<e:p xml:lang="fi"><e:N><e:q>a</e:q><e:r xml:lang="">b</e:r><e:s rdf:datatype="#t">05</e:s></e:N></e:p>'),
  ],
  ['attributes on a property', about('<e:p e:q="a" rdf:type="urn:T"/><e:p rdf:resource="urn:o" e:q="b"/>')],
  [
    'bases',
    document(
      '<e:T xml:base="https://example.org/x/y#f" rdf:ID="a"><e:p xml:base="../z/" rdf:resource="o"/><e:p rdf:resource="/r"/></e:T>',
    ),
  ],
  ['node ids', document('<e:T rdf:nodeID="a"><e:p rdf:nodeID="b"/></e:T><e:T rdf:nodeID="b"/>')],
  ['parseType Resource', about('<e:p rdf:parseType="Resource"><e:q>a</e:q></e:p><e:r rdf:parseType="Resource"/>')],
  [
    'collections',
    about('<e:p rdf:parseType="Collection"> <e:T rdf:about="urn:a"/> <e:T/> </e:p><e:q rdf:parseType="Collection"/>'),
  ],
  [
    'containers',
    document('<rdf:Seq rdf:about="urn:s"><rdf:li>a</rdf:li><rdf:_7>b</rdf:_7><rdf:li>c</rdf:li></rdf:Seq>'),
  ],
  ['a named statement', about('<e:p rdf:ID="said">a</e:p>')],
  ['an XML literal', about('<e:p rdf:parseType="Literal">a &amp; <e:b z="&quot;" a="1"><e:i/>&lt;</e:b></e:p>')],
  [
    'entities',
    `<!DOCTYPE rdf:RDF [<!ENTITY a "https://example.org/"><!ENTITY b '&a;b#'>]>${about('<e:p rdf:resource="&b;c"/>')}`,
  ],
])('RDF/XML with %s is read as rapper reads it', async (_, text) => {
  expect(unlabelled(rapper(toTurtle((await read(text)).triples)))).toEqual(unlabelled(rapper(text, 'rdfxml')));
});

test.each([
  ['UTF-16', Buffer.from(`\ufeff<?xml version="1.0" encoding="UTF-16"?>${about('<e:p>é</e:p>')}`, 'utf16le')],
  ['Latin-1', Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${about('<e:p>é</e:p>')}`, 'latin1')],
  ['UTF-8 after a blank line', `\n<?xml version="1.0"?>${about('<e:p>é</e:p>')}`],
])('RDF/XML in %s gives the same text', async (_, bytes) => {
  expect(await objects(bytes)).toEqual(['"é"']);
});

test('a language tag keeps its case, and loses an underscore', async () => {
  expect(await objects(about('<e:p xml:lang="en-GB">a</e:p><e:p xml:lang="en_US">a</e:p>'))).toEqual([
    '"a"@en-GB',
    '"a"@en-US',
  ]);
});

test('each record of an OAI-PMH harvest has its own blank nodes', async () => {
  const record = `<record><header><identifier>x</identifier></header><metadata>${about('<e:p rdf:nodeID="a"/>')}</metadata></record>`;
  const harvest = `<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>${record}${record}</ListRecords></OAI-PMH>`;
  expect(new Set(await objects(harvest)).size).toBe(2);
});

test.each([
  ['stray text', 'stray<e:p>a</e:p>', 'text stands outside any property on line 1'],
  ['two nodes in a property', '<e:p><e:T/><e:T/></e:p>', 'more than one value'],
  ['text beside rdf:resource', '<e:p rdf:resource="urn:o">a</e:p>', 'more than one value'],
  ['a property with no namespace', '<title>a</title>', '"title" is not an IRI'],
  ['a language that is no tag', '<e:p xml:lang="old norse">a</e:p>', 'not a language tag'],
])('%s costs only its record', async (_, body, flaw) => {
  const { triples, broken } = await read(document(`<e:T rdf:about="urn:bad">${body}</e:T><e:T rdf:about="urn:good"/>`));
  expect(broken).toBeUndefined();
  expect(triples.filter((triple) => triple.flaw)).toMatchObject([
    { subject: '<urn:bad>', flaw: expect.stringContaining(flaw) },
  ]);
  expect(triples.at(-1).subject).toBe('<urn:good>');
});

const doubling = Array.from({ length: 30 }, (_, n) => `<!ENTITY e${n + 1} "&e${n};&e${n};">`).join('');

test.each([
  ['a cut file', about('<e:p>a</e:p>').slice(0, -10), 'unclosed tag'],
  ['a warning before it', `Warning: low memory\n<?xml version="1.0"?>${about('')}`, 'not well-formed XML'],
  ['endless nesting', about('<e:p xmlns:e="urn:" xmlns=""><e:T>'.repeat(6000)), 'nested more than 10,000 deep'],
  ['two documents in one', about('<e:p>a</e:p>').repeat(2), 'only one root'],
  ['a mistyped namespace', about('').replace('ns#', 'ns'), 'belongs in'],
  [
    'an entity in another file',
    `<!DOCTYPE r [<!ENTITY a SYSTEM "other.txt">]>${about('<e:p>&a;</e:p>')}`,
    'undefined entity',
  ],
  ['entities that double', `<!DOCTYPE r [<!ENTITY e0 "a">${doubling}]>${about('<e:p>&e30;</e:p>')}`, 'grows past'],
  ['an entity that holds itself', `<!DOCTYPE r [<!ENTITY a "&a;">]>${about('<e:p>&a;</e:p>')}`, 'not plain text'],
  [
    'a long entity used over and over',
    `<!DOCTYPE r [<!ENTITY a "${'a'.repeat(9000)}">]>${about(`<e:p>${'&a;'.repeat(9000)}</e:p>`)}`,
    'times as long',
  ],
])('RDF/XML with %s is broken', async (_, text, reason) => {
  expect((await read(text)).broken).toContain(reason);
});

test('a value with no end is refused at the size limit', async () => {
  const { broken } = await read(about(`<e:p>${'a'.repeat(200_000)}</e:p>`), { maxRecordBytes: 1024 });
  expect(broken).toContain('MAX_RECORD_BYTES (1 KiB)');
});

const DELETED = '<header status="deleted"><identifier>oai:example.org:2</identifier></header>';
const harvestOf = (...records) =>
  `<OAI-PMH><request metadataPrefix="edm"/><ListRecords><record>${records.join('</record><record>')}</record></ListRecords></OAI-PMH>`;

test('a record of a harvest that holds no RDF is rejected', async () => {
  const { parsed } = await read(
    harvestOf(`<metadata>${about('<e:p>a</e:p>')}</metadata>`, '<metadata><dc/></metadata>'),
  );
  expect(parsed).toMatchObject([
    { triples: [{ object: '"a"' }] },
    { place: { number: 2 }, reason: 'this record holds no RDF' },
  ]);
});

test.each([
  ['alone', DELETED],
  ['with its last RDF', `${DELETED}<metadata>${about('<e:p>a</e:p>')}</metadata>`],
  ['with its identifier in pieces', DELETED.replace('oai:example.org', '\n oai:<![CDATA[example.org]]>')],
])('a deleted header %s is a deletion', async (_, record) => {
  expect((await read(harvestOf(record))).parsed).toEqual([
    { kind: 'deletion', oaiId: 'oai:example.org:2', place: { number: 1, line: 1 } },
  ]);
});

test('a deleted header with no identifier is rejected', async () => {
  expect((await read(harvestOf('<header status="deleted"/>'))).parsed).toMatchObject([{ kind: 'unreadable' }]);
});

test('the first named subject at the top of a record carries its whole OAI identifier', async () => {
  const record = (id, body) => `<header><identifier>${id}</identifier></header><metadata>${document(body)}</metadata>`;
  const long = `oai:x:${'2'.repeat(300)}`;
  const { triples } = await read(
    harvestOf(
      record(
        'oai:x:1',
        '<e:T><e:p><e:T rdf:about="urn:inner"/></e:p></e:T><e:T rdf:about="urn:a"/><e:T rdf:about="urn:b"/>',
      ),
      record(long, '<rdf:Description rdf:about="urn:c"><e:p><e:T rdf:about="urn:inner"/></e:p></rdf:Description>'),
    ),
  );
  expect(triples.filter(({ oaiId }) => oaiId)).toMatchObject([
    { subject: '<urn:a>', oaiId: 'oai:x:1' },
    { subject: '<urn:c>', oaiId: long },
  ]);
});

test.each([
  ['', '<urn:book>'],
  ['<e:p rdf:resource="urn:book"/>', '<urn:first>'],
])('where a later subject links to the first, which has %j, the identifier goes to %s', async (link, subject) => {
  const body = `<e:T rdf:about="urn:first">${link}</e:T><e:T rdf:about="urn:book"><e:p rdf:resource="urn:first"/></e:T>`;
  const { triples } = await read(
    harvestOf(`<header><identifier>oai:x:1</identifier></header><metadata>${document(body)}</metadata>`),
  );
  expect([triples.length, triples.filter(({ oaiId }) => oaiId).map((triple) => triple.subject)]).toEqual([
    link ? 4 : 3,
    [subject],
  ]);
});

test.each(['x?u=http://y/../z', '?a/../b', '#a:b', '../x#y?z', ''])(
  'the reference %j resolves as in a browser',
  async (to) => {
    expect(await objects(about(`<e:p rdf:resource="${to}"/>`))).toEqual([`<${new URL(to, BASE).href}>`]);
  },
);

test('UTF-8 under a declaration of Latin-1 is refused, and not garbled', async () => {
  const { broken } = await read(`<?xml version="1.0" encoding="ISO-8859-1"?>${about('<e:p>é</e:p>')}`);
  expect(broken).toContain('declares the encoding "iso-8859-1", but its text is UTF-8');
});
