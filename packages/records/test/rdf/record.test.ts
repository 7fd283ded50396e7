import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  describeRdf,
  mergeRdf,
  originalOf,
  rdfRecordOf,
  rdfTriples,
  replacesValuesOf,
  whyRdfIsTooLarge,
} from '../../src/index.ts';
import { read } from './reading.ts';

const PREFIXES =
  '@prefix : <urn:> . @prefix dct: <http://purl.org/dc/terms/> . @prefix bf: <http://id.loc.gov/ontologies/bibframe/> .';

async function record(properties) {
  const { triples } = await read(`${PREFIXES} :s ${properties} .`);
  return rdfRecordOf('<urn:s>', triples, new Map());
}

test.each([
  ['replaces what it states and keeps the rest', ':p 1, 2 ; :q 3', ':p 2, 4', ':p 2, 4 ; :q 3', 1],
  ['adds to the types', 'a :A ; :p 1', 'a :B', 'a :A, :B ; :p 1', 0],
  [
    'that says part of the same changes nothing',
    ':p [ :a 1 ] ; :q [ :b 2 ]',
    ':q [ :b 2 ]',
    ':p [ :a 1 ] ; :q [ :b 2 ]',
    0,
  ],
  [
    'replaces a blank node with all that it owns',
    ':p [ :a [ :b 1 ] ] ; :q [ :c 2 ]',
    ':p [ :a 1 ]',
    ':p [ :a 1 ] ; :q [ :c 2 ]',
    1,
  ],
  ['does not add a blank type a second time', 'a [ :a 1 ], [ :a 2 ]', 'a [ :a 1 ]', 'a [ :a 1 ], [ :a 2 ]', 0],
  ['counts two equal blank nodes as two values', ':p [ :a 1 ], [ :a 1 ]', ':p [ :a 1 ]', ':p [ :a 1 ]', 1],
  ['keeps a node that another property points to', ':p _:a ; :q _:a . _:a :b 1', ':p 2', ':p 2 ; :q [ :b 1 ]', 1],
  ['in French keeps the Dutch', ':p "stad"@nl, "cité"@fr', ':p "ville"@fr', ':p "stad"@nl, "ville"@fr', 1],
  ['adds a language', ':p "stad"@nl, "x"', ':p "ville"@fr', ':p "stad"@nl, "x", "ville"@fr', 0],
  ['takes a tag in any case', ':p "a"@en-GB, "b"@en', ':p "c"@EN-gb', ':p "b"@en, "c"@EN-gb', 1],
  ['takes all with no language as one group', ':p "a", 1, :o, [], "b"@nl', ':p "c\\"@nl"', ':p "b"@nl, "c\\"@nl"', 4],
  ['tells spellings apart', ':p 1.50', ':p 1.5', ':p 1.5', 1],
])('a later record %s', async (_, held, incoming, expected, valuesRemoved) => {
  const merged = mergeRdf(await record(held), await record(incoming), { replace: false });
  expect(merged).toEqual({ data: await record(expected), valuesRemoved });
  expect(replacesValuesOf(await record(held), await record(incoming))).toBe(valuesRemoved > 0);
});

test('a record is too large by its bytes in UTF-8, or by its triples', () => {
  const line = (text) => `<urn:s> <urn:p> "${text}" .\n`;
  // 21 bytes stand around the text, and 中 takes 3.
  expect(whyRdfIsTooLarge(line(`a${'中'.repeat(334)}`), 1024)).toBeUndefined();
  expect(whyRdfIsTooLarge(line(`ab${'中'.repeat(334)}`), 1024)).toBe(
    'the record is larger than MAX_RECORD_BYTES (1 KiB)',
  );
  expect(whyRdfIsTooLarge(line('').repeat(122_880), 15 << 20)).toBeUndefined();
  expect(whyRdfIsTooLarge(line('').repeat(122_881), 15 << 20)).toContain('more than 122,880 triples');
});

test('with replace, types and other properties go too', async () => {
  const incoming = await record(':p 1');
  expect(mergeRdf(await record('a :A ; :p 1 ; :q [ :a 1 ]'), incoming, { replace: true })).toEqual({
    data: incoming,
    valuesRemoved: 2,
  });
});

/** Node 0 is the subject. Each later node hangs from an earlier one, by one property or by two. */
const trees = fc.array(
  fc.record({ parent: fc.nat(), by: fc.subarray(['p', 'q'], { minLength: 1 }), text: fc.nat(1) }),
  { minLength: 1 },
);

function triplesOf(tree, label) {
  const node = (index) => (index === 0 ? '<urn:s>' : `_:${label(index)}`);
  return tree.flatMap(({ parent, by, text }, index) => [
    ...by.map((name) => ({ subject: node(parent % (index + 1)), predicate: `<urn:${name}>`, object: node(index + 1) })),
    { subject: node(index + 1), predicate: '<urn:text>', object: `"${text}"` },
  ]);
}

const textOf = (triples) => rdfRecordOf('<urn:s>', triples, new Map());

test("a record's text depends on neither the order of its triples nor their labels", () => {
  const shuffled = (tree) => {
    const triples = triplesOf(tree, (index) => `x${999 - index}`);
    return fc.tuple(fc.constant(tree), fc.shuffledSubarray(triples, { minLength: triples.length }));
  };
  const same = ([tree, triples]) => textOf(triples) === textOf(triplesOf(tree, String));
  fc.assert(fc.property(trees.chain(shuffled), same), { seed: 1, numRuns: 300 });
});

test('the same record a second time changes nothing', () => {
  const again = (first, second) => {
    const incoming = textOf(triplesOf(second, String));
    const { data } = mergeRdf(textOf(triplesOf(first, String)), incoming, { replace: false });
    expect(mergeRdf(data, incoming, { replace: false })).toEqual({ data, valuesRemoved: 0 });
  };
  fc.assert(fc.property(trees, trees, again), { seed: 2, numRuns: 300 });
});

test('an owned node is one to its record, and a shared node one to its source', () => {
  const data = '<urn:s> <urn:owns> _:b1 .\n<urn:s> <urn:shares> _:n0f .\n';
  const labels = [
    ['a', 'urn:s'],
    ['a', 'urn:t'],
    ['b', 'urn:s'],
  ].map(([source, id]) => rdfTriples(source, id, data));
  expect(new Set(labels.map(([owned]) => owned.object)).size).toBe(3);
  expect(labels.map(([, shared]) => shared.object === labels[0][1].object)).toEqual([true, true, false]);
});

test('rejected records that are joined in a file keep their blank nodes apart', async () => {
  const originals = ['urn:s', 'urn:t'].map(
    (id) => originalOf({ format: 'rdf', id, data: `<${id}> <urn:p> _:b1 .\n` }).bytes,
  );
  const { triples } = await read(originals);
  expect(new Set(triples.map(({ object }) => object)).size).toBe(2);
});

test.each([
  ['urn:s', 'dct:title "Kalevala \\"1835\\""@fi ; :p [ dct:title "a part" ]', { title: 'Kalevala "1835"' }],
  ['urn:s', 'bf:title [ bf:mainTitle "Beowulf" ]', { title: 'Beowulf' }],
  ['https://doi.org/10.1234/a%3Cb%23', ':p 1', { doi: '10.1234/a<b#' }],
  ['urn:s', 'dct:identifier "1", "doi:10.1234/AbC"', { doi: '10.1234/AbC' }],
  ['urn:s', 'dct:references <https://doi.org/10.1234/other> ; :p [ dct:identifier "10.1234/part" ]', {}],
])('%s with %s is described', async (id, properties, expected) => {
  expect(describeRdf(id, await record(properties))).toEqual(expected);
});
