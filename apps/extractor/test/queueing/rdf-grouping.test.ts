import { execFileSync } from 'node:child_process';
import { decodeItem, queueOf } from '@accession/jobs';
import { rdfTriples, toTurtle } from '@accession/records';
import { hasTool } from '@accession/testing';
import fc from 'fast-check';
import { canonize } from 'rdf-canonize';
import { expect, test } from 'vitest';
import { openStores, queued } from './stores.ts';

const P = '@prefix : <urn:> .\n';
const recordsOf = (items) => items.map(({ record }) => record);
const idsOf = (items) => items.map(({ record, key }) => (record ?? key)?.id.replace(/^_:.*/, '_:'));

test('a record is all that the delivery says of a subject, once', async () => {
  const { items } = await queued({
    'a.ttl': `${P}:s :q 2 . :t :p 1 . :s :p "a", [ :n "x" ] .`,
    'b.nt': '<urn:u> <urn:p> "c" .\n<urn:s> <urn:p> "a" .\n<urn:s> <urn:a> "b" .',
  });
  expect(items.map(({ record, position }) => [record.id, position])).toEqual([
    ['urn:s', { entry: 'a.ttl', number: 1 }],
    ['urn:t', { entry: 'a.ttl', number: 2 }],
    ['urn:u', { entry: 'b.nt', number: 1 }],
  ]);
  expect(items[0].record.data.split('\n')).toEqual([
    '<urn:s> <urn:a> "b" .',
    '<urn:s> <urn:p> "a" .',
    '<urn:s> <urn:p> _:b1 .',
    '<urn:s> <urn:q> "2"^^<http://www.w3.org/2001/XMLSchema#integer> .',
    '_:b1 <urn:n> "x" .',
    '',
  ]);
});

test('a record with no blank node has its lines in order and once, however its triples were divided', async () => {
  const statements = [':s :p-2 "a" .', ':s :p "a"@en-GB, "a"@en, "a b" .', ':s :p :o, "a", "a"@en .'];
  const expected = ['p-2> "a"', 'p> "a b"', 'p> "a"', 'p> "a"@en', 'p> "a"@en-GB', 'p> <urn:o>']
    .map((rest) => `<urn:s> <urn:${rest} .\n`)
    .sort();
  const inOneEntry = await queued(P + statements.join('\n'));
  const inThree = await queued(Object.fromEntries(statements.map((text, n) => [`${n}.ttl`, P + text])));
  expect(recordsOf([...inOneEntry.items, ...inThree.items]).map(({ data }) => data)).toEqual([
    expected.join(''),
    expected.join(''),
  ]);
});

test.each([
  ['one subject points to twice', ':s :p _:a ; :q _:a . _:a :n 1 .', ['urn:s']],
  ['two subjects point to', ':s :p _:a . :t :p _:a . _:a :n [ :m 1 ] .', ['urn:s', 'urn:t', '_:']],
  ['nothing points to', '[ :n [ :m 1 ] ] .', ['_:']],
  ['lies on a cycle', '_:c :n 1 . _:a :p _:b . _:b :p _:a, _:c .', ['_:']],
])('a blank node that %s gives the right records', async (_, text, ids) => {
  expect(idsOf((await queued(P + text)).items)).toEqual(ids);
});

test('two triples far apart share their blank node', async () => {
  const between = Array.from({ length: 12_000 }, (_, n) => `:s${n} :p [] .\n`).join('');
  const { items } = await queued(`${P}:s :p _:a .\n${between}_:a :n "x" .`);
  expect(items).toHaveLength(12_001);
  expect(items[0].record.data).toBe('<urn:s> <urn:p> _:b1 .\n_:b1 <urn:n> "x" .\n');
});

test("a shared node's id depends on its entry's content, and on nothing else in the delivery", async () => {
  const text = `${P}[ :n 1 ] .`;
  const [alone] = recordsOf((await queued(text)).items);
  const [other, same, copy] = recordsOf(
    (await queued({ 'a.ttl': `${P}[ :n 2 ] .`, 'b.ttl': text, 'c.ttl': text })).items,
  );
  expect(same).toEqual(alone);
  expect(new Set([other.id, same.id, copy.id]).size).toBe(3);
});

test.each([
  ['a long list', `:s :p ( ${'1 '.repeat(20_000)} ) .`, 40_001],
  ['deep nesting', `:s :p ${'[ :p '.repeat(20_000)} 1 ${']'.repeat(20_000)} .`, 20_001],
  ['a long cycle', Array.from({ length: 20_000 }, (_, n) => `_:n${(n + 1) % 20_000} :p _:n${n} .`).join('\n'), 20_000],
])('%s is one record', async (_, text, triples) => {
  const records = recordsOf((await queued(P + text)).items);
  expect(records.map(({ data }) => data.split('\n').length - 1)).toEqual([triples]);
});

test('a broken entry is one rejection with its bytes, and nothing of it is loaded', async () => {
  const broken = `${P}${':s :p [ :n 1 ] . :gone :p 1 .\n'.repeat(5000)}oops\n${':t :p 1 .\n'.repeat(20_000)}`;
  const { job, items } = await queued({
    'a.ttl': `${P}:s :q "a" .`,
    'b.ttl': broken,
    'c.ttl': `${P}:t :p [ :n "c" ] .`,
  });
  expect(job).toMatchObject({ total: 3, origin: { entries: { read: 3 } } });
  expect(items).toMatchObject([
    { kind: 'rejected', position: { entry: 'b.ttl', wholeEntry: true }, reason: expect.stringContaining('line 5002') },
    { record: { data: '<urn:s> <urn:q> "a" .\n' } },
    { record: { data: '<urn:t> <urn:p> _:b1 .\n_:b1 <urn:n> "c" .\n' } },
  ]);
  expect(items[0].original.bytes.toString()).toBe(broken);
});

test('past the size limit a record is rejected and a broken entry is not kept, but repeats do not count', async () => {
  const large = Array.from({ length: 100 }, (_, n) => `:large :p [ :n ${n} ] .`).join('');
  const repeated = ':small :p 1 .'.repeat(1000);
  const { items } = await queued(
    { 'a.ttl': P + large + repeated, 'b.ttl': `${P}oops\n${repeated}` },
    { settings: { MAX_RECORD_BYTES: '2 KiB' } },
  );
  expect(items).toMatchObject([
    { kind: 'rejected', position: { entry: 'b.ttl' } },
    { kind: 'rejected', key: { id: 'urn:large' }, reason: 'the record is larger than MAX_RECORD_BYTES (2 KiB)' },
    { kind: 'record' },
  ]);
  expect(items[0].original).toBeUndefined();
});

test('a term that no dump could hold costs its record, which is kept to be mended', async () => {
  const { items } = await queued(`${P}:s :p [ :n "a\\u0000" ] ; :q "kept" . :t :p 1 .`);
  expect(items).toMatchObject([{ kind: 'rejected', key: { id: 'urn:s' } }, { kind: 'record' }]);
  expect(items[0].original.bytes.toString()).toContain('"kept"');
});

test('a record from named graphs has one note', async () => {
  const { items } = await queued(`${P}:s :p 1 . :g { :s :p 1, 2 } :h { :s :p 1 } :t :p 1 .`);
  expect(items.map(({ notes }) => notes.map(({ kind }) => kind))).toEqual([['graph-name-dropped'], []]);
});

test("a relative IRI resolves against its entry's name", async () => {
  const { items } = await queued({ 'a b/é#1.ttl': '<#x> <urn:p> 1 . <../y> <urn:p> 1 .' });
  expect(idsOf(items)).toEqual(['file:///a%20b/%C3%A9%231.ttl#x', 'file:///y']);
});

const node = fc.constantFrom('<urn:a>', '<urn:b>', '_:a', '_:b', '_:c', '_:d', '_:e', '_:b1');
const value = fc.oneof(node, node, fc.constantFrom('"x"', '"_:a \\"\\n"@fi'));
const entry = fc.array(fc.tuple(node, fc.constantFrom('<urn:p>', '<urn:q>'), value), { minLength: 1, maxLength: 10 });
const asText = (triples) => triples.map((terms) => `${terms.join(' ')} .\n`).join('');
const canonical = (text) =>
  canonize(text, {
    algorithm: 'RDFC-1.0',
    inputFormat: 'application/n-quads',
    maxWorkFactor: Number.POSITIVE_INFINITY,
  });

test.skipIf(!hasTool('rapper'))(
  'the graph that comes out is isomorphic to the one that went in, and the same each time',
  async () => {
    const { deliver, itemsOf } = await openStores();
    const recordsFrom = async (files, source) =>
      recordsOf(await itemsOf((await deliver(files, { request: { source } })).job));
    const isomorphic = async (entries) => {
      const files = Object.fromEntries(entries.map((triples, n) => [`${n}.ttl`, P + asText(triples)]));
      const records = await recordsFrom(files, 'a');
      expect(new Set(records.map(({ id }) => id)).size).toBe(records.length);
      expect(await recordsFrom(files, 'b')).toEqual(records);

      const dump = records.map(({ id, data }) => toTurtle(rdfTriples('a', id, data))).join('');
      const cameOut = execFileSync('rapper', ['-q', '-i', 'turtle', '-', 'urn:'], { input: dump, encoding: 'utf8' });
      const wentIn = entries.flatMap((triples, n) =>
        triples.map((terms) => terms.map((term) => term.replace(/^_:/, `_:e${n}`))),
      );
      expect(await canonical(cameOut)).toBe(await canonical(asText(wentIn)));
    };
    await fc.assert(fc.asyncProperty(fc.array(entry, { minLength: 1, maxLength: 3 }), isomorphic), {
      seed: 4,
      numRuns: 100,
    });
  },
);

test('a bad line of N-Triples costs the record of its subject, which is kept to be mended', async () => {
  const lines = ['<urn:s> <urn:p> "é" .', '<urn:t> <urn:p> "b" .', '<urn:s> <urn:q> "中 .', '<urn:u> <urn:p> "c" .'];
  const { items } = await queued(lines.join('\n'));
  expect(items).toMatchObject([
    { kind: 'rejected', key: { id: 'urn:s' }, reason: expect.stringContaining('line 3') },
    { record: { id: 'urn:t' } },
    { record: { id: 'urn:u' } },
  ]);
  expect(items[0].original.bytes.toString()).toBe(`${lines[0]}\n${lines[2]}\n`);
});

test('a line over the size limit costs the record of its subject, of which nothing is kept', async () => {
  const lines = ['<urn:s> <urn:p> "a" .', `<urn:s> <urn:q> "${'a'.repeat(3 << 20)}" .`, '<urn:t> <urn:p> "b" .'];
  const { items } = await queued(lines.join('\n'), { settings: { MAX_RECORD_BYTES: '1 MiB' } });
  expect(items).toMatchObject([
    { kind: 'rejected', key: { id: 'urn:s' }, reason: 'line 2 is longer than MAX_RECORD_BYTES (1 MiB)' },
    { record: { id: 'urn:t' } },
  ]);
  expect(items[0].original).toBeUndefined();
});

test('a relative subject in N-Triples is a rejection whose id is not known', async () => {
  const text = '<> <urn:p> "Ann" .\n<> <urn:p> "Bo" .\n<urn:a> <urn:p> <www.example.org/> .\n';
  const { items } = await queued({ 'a.nt': text });
  expect(idsOf(items)).toEqual([undefined, 'urn:a']);
  expect(items.map(({ original }) => original.bytes.toString()).join('')).toBe(text);
});

test('the first named subject of an OAI-PMH record keeps its identifier, whatever else speaks of it', async () => {
  const rdf = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="urn:">
    <e:T rdf:about="urn:s"/><e:T rdf:about="urn:t"/></rdf:RDF>`;
  const record = `<record><header><identifier>oai:x:1</identifier></header><metadata>${rdf}</metadata></record>`;
  const { deliver, queue } = await openStores();
  const { job } = await deliver({
    'a.ttl': `${P}:s a :T .`,
    'b.xml': `<OAI-PMH><ListRecords>${record}</ListRecords></OAI-PMH>`,
  });
  const consumer = await queue.consume(queueOf(job, job.operation), { messages: 10, bytes: 1 << 20 });
  const records = (await consumer.take()).map(({ body }) => decodeItem(body).record);
  await consumer.close();
  expect(records.map(({ id, oaiId }) => [id, oaiId])).toEqual([
    ['urn:s', 'oai:x:1'],
    ['urn:t', undefined],
  ]);
});

const lines = (...triples) => triples.map((triple) => `${triple.replace(/\b[a-z]\b/g, '<urn:$&>')} .\n`).join('');
const textsOf = async (files) => recordsOf((await queued(files)).items).map(({ data }) => data);

test('a dump of N-Triples gives the same records wherever it is split', async () => {
  const dump = ['s p _:b0', '_:b0 n "1"', '_:b0 m _:b1', '_:b1 n "2"', 't p _:b2', '_:b2 n "3"', '_:b2 m "4"'];
  const whole = await textsOf(lines(...dump));
  expect(whole).toHaveLength(2);
  for (let cut = 1; cut < dump.length; cut++) {
    expect(await textsOf({ 'a.nt': lines(...dump.slice(0, cut)), 'b.nt': lines(...dump.slice(cut)) })).toEqual(whole);
  }
  const oneLineEach = Object.fromEntries(dump.map((triple, index) => [`${index}.nt`, lines(triple)]));
  expect(await textsOf(oneLineEach)).toEqual(whole);
});

test('a blank node that subjects in two parts point to is one record, with a note', async () => {
  const { items } = await queued({ 'a.nt': lines('s p _:b0'), 'b.nt': lines('t p _:b0'), 'c.nt': lines('_:b0 n "1"') });
  expect(idsOf(items)).toEqual(['urn:s', 'urn:t', '_:']);
  expect(items[2].notes).toMatchObject([{ kind: 'blank-node-joined' }, { kind: 'no-iri' }]);
});

test.each([
  [lines('s p _:b0', '_:b0 n "1"'), lines('t p _:b0', '_:b0 m "2"')],
  [lines('_:b0 n "1"'), lines('_:b0 m "2"')],
  [lines('s p _:b0', '_:b0 n "1"'), lines('_:b0 n "2"')],
])('separate documents that use the same labels keep their own blank nodes', async (a, b) => {
  expect(await textsOf({ 'a.nt': a, 'b.nt': b })).toEqual([...(await textsOf(a)), ...(await textsOf(b))]);
});

test('of two split dumps with the same labels, the records in doubt are rejected', async () => {
  const parts = ['s p _:b0', '_:b0 n "1"', 't p _:b0', '_:b0 n "2"'];
  const { items } = await queued(Object.fromEntries(parts.map((triple, index) => [`${index}.nt`, lines(triple)])));
  expect(items.map(({ reason }) => reason)).toEqual(parts.map(() => expect.stringContaining('Join the parts')));
});
