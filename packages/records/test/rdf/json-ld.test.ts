import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { temporaryFolder } from '@accession/testing';
import jsonld from 'jsonld';
import { expect, onTestFinished, test } from 'vitest';
import { BASE, read, unlabelled, XSD } from './reading.ts';

const CONTEXT = { '@vocab': 'https://example.org/', id: '@id', link: { '@type': '@id' } };
const withContext = (json) => JSON.stringify({ '@context': CONTEXT, ...json });

test.each([
  ['nested nodes', { id: 'a', '@type': ['T', '_:t'], p: [{ q: 'x' }, { id: '_:b' }, {}], link: '../b' }],
  [
    'values',
    {
      id: 'urn:s',
      p: [
        1,
        -2.5,
        1e21,
        true,
        null,
        { '@value': 'a', '@language': 'fi' },
        { '@value': '05', '@type': `${XSD}int` },
        { '@value': 5, '@type': `${XSD}double` },
      ],
    },
  ],
  ['lists', { id: 'urn:s', p: { '@list': ['a', { '@list': [] }, { q: 1 }] } }],
  [
    'reverse and included nodes',
    { id: 'urn:s', '@reverse': { p: { id: 'urn:o' } }, '@included': [{ id: 'urn:i', p: 1 }] },
  ],
  ['a JSON literal', { id: 'urn:s', p: { '@type': '@json', '@value': { b: [1.5], a: null, 10: 1, 9: 2 } } }],
  [
    'a graph',
    {
      '@graph': [
        { id: 'urn:a', p: 'x ] } \\ "' },
        { id: 'urn:b', '@context': { p: 'urn:p' }, p: 1 },
      ],
    },
  ],
])('JSON-LD with %s gives the triples of the reference algorithm', async (_, json) => {
  const text = withContext(json);
  const expected = await jsonld.toRDF(JSON.parse(text), { base: BASE, format: 'application/n-quads' });
  expect(unlabelled((await read(text)).lines)).toEqual(unlabelled(expected.trim().split('\n')));
});

const members = Array.from({ length: 5000 }, (_, n) => ({ id: `urn:s${n}`, link: '_:shared' }));
const expanded = members.map(({ id }) => ({ '@id': id, 'urn:p': { '@id': '_:shared' } }));

test.each([
  ['a graph after its context', withContext({ '@graph': members }), 10_000],
  ['a graph before its context', JSON.stringify({ '@graph': members, '@context': CONTEXT }), 1 << 20],
  ['an array', JSON.stringify(expanded), 10_000],
])('%s is read in pieces, which share their blank nodes', async (_, text, maxRecordBytes) => {
  const { triples } = await read(text, { maxRecordBytes });
  expect(triples.map(({ subject }) => subject)).toEqual(members.map(({ id }) => `<${id}>`));
  expect(new Set(triples.map(({ object }) => object)).size).toBe(1);
});

test('each line of JSON Lines has its own blank nodes', async () => {
  const { triples } = await read(`${withContext(members[0])}\r\n${withContext(members[1])}\r\n`);
  expect(new Set(triples.map(({ object }) => object)).size).toBe(2);
});

test('a graph name is dropped with a note, wherever it stands', async () => {
  const { triples } = await read(withContext({ '@graph': [{ id: 'urn:s', p: 1 }], id: 'urn:g' }));
  expect(triples).toMatchObject([{ subject: '<urn:s>', notes: [{ kind: 'graph-name-dropped' }] }]);
});

test('an IRI with a space is escaped, and not left out', async () => {
  const { triples } = await read(withContext({ id: 'urn:a b', link: 'https://example.org/c d' }));
  expect(triples).toMatchObject([{ subject: '<urn:a%20b>', object: '<https://example.org/c%20d>' }]);
});

test.each([
  ['12345678901234567890', 'too many digits'],
  ['"\\ud83d"', 'U+D83D'],
])('the value %s is never loaded as something else', async (value, flaw) => {
  expect((await read(`{"@id": "urn:s", "urn:p": ${value}}`)).triples[0].flaw).toContain(flaw);
});

test.each([
  ['a cut file', withContext({ '@graph': members }).slice(0, -2), 'ends too early'],
  ['a comment', `// exported today\n${withContext(members[0])}`, 'found "/" on line 1'],
  ['a trailing comma', '[\n{"@id": "urn:s", "urn:p": 1,}]', 'begins on line 2'],
  ['junk between objects', '{"@id": "urn:s", "urn:p": 1}\noops', 'found "o" on line 2'],
  ['a wrong keyword value', withContext({ id: 5, p: 1 }), '"@id" value must'],
  [
    'endless nesting',
    `{"@id": "urn:s", ${'"urn:p": {'.repeat(20_000)}${'}'.repeat(20_001)}`,
    'nested more than 500 deep',
  ],
])('JSON-LD with %s is broken', async (_, text, reason) => {
  expect((await read(text)).broken).toContain(reason);
});

test('a graph that waits for its context is refused at the size limit', async () => {
  const { broken } = await read(JSON.stringify({ '@graph': members, '@context': CONTEXT }), { maxRecordBytes: 1024 });
  expect(broken).toBe('a "@graph" larger than MAX_RECORD_BYTES (1 KiB) needs its "@context" before it');
});

async function contextServer(redirectTo?) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    if (url === '/moved') response.writeHead(302, { location: redirectTo ?? '/context' }).end();
    else if (url === '/page')
      response.writeHead(200, { link: '</context>; rel="alternate"; type="application/ld+json"' }).end('<p>');
    else if (url === '/context') response.end(withContext({}));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { host: `127.0.0.1:${server.address().port}`, asked };
}

const referringTo = (url) => JSON.stringify({ '@context': url, id: 'urn:s', p: 'a' });
const LINE = '<urn:s> <https://example.org/p> "a" .';

test('by default no context is fetched, and the rejection names both settings', async () => {
  const { host, asked } = await contextServer();
  const { broken } = await read(referringTo(`http://${host}/context`));
  expect(broken).toMatch(/JSONLD_CONTEXT_FILES.*JSONLD_CONTEXT_HOSTS/);
  expect(asked).toEqual([]);
});

test('a context comes from its local file, and from no file that is not listed', async () => {
  const file = join(temporaryFolder(), 'context.jsonld');
  writeFileSync(file, withContext({}));
  const contexts = { files: { 'https://example.org/': file }, hosts: [] };
  expect((await read(referringTo('https://example.org'), { contexts })).lines).toEqual([LINE]);
  expect((await read(referringTo(`file://${file}`), { contexts })).broken).toContain('was not fetched');
});

test.each(['/moved', '/page'])('a context is fetched once from a listed host, by way of %s', async (path) => {
  const { host, asked } = await contextServer();
  const contexts = { files: {}, hosts: [host] };
  for (const _ of [1, 2])
    expect((await read(referringTo(`http://${host}${path}`), { contexts })).lines).toEqual([LINE]);
  expect(asked).toEqual([path, '/context']);
});

test('a redirect to a host that is not listed is not followed', async () => {
  const other = await contextServer();
  const { host } = await contextServer(`http://${other.host}/context`);
  const { broken } = await read(referringTo(`http://${host}/moved`), { contexts: { files: {}, hosts: [host] } });
  expect(broken).toContain(`add ${other.host} to JSONLD_CONTEXT_HOSTS`);
  expect(other.asked).toEqual([]);
});

test('a context that its host does not have is a rejection that says so', async () => {
  const { host } = await contextServer();
  const { broken } = await read(referringTo(`http://${host}/gone`), { contexts: { files: {}, hosts: [host] } });
  expect(broken).toContain('answered 404');
});

const FEW_TERMS = { id: '@id', p: 'urn:p', unwanted: null };

test('keys that the context does not define are named in a note on their object', async () => {
  const graph = [
    { id: 'urn:a', p: 1, unwanted: 2 },
    { id: 'urn:b', p: { id: 'urn:inner', p: 1 }, titel: 'Faust' },
  ];
  const { triples } = await read(JSON.stringify({ '@context': FEW_TERMS, '@graph': graph }));
  expect(triples.filter(({ notes }) => notes)).toMatchObject([
    { subject: '<urn:b>', notes: [{ kind: 'keys-dropped', text: expect.stringMatching(/: "titel"$/) }] },
  ]);
});

test('an object of which nothing would be left is rejected, and kept with its context', async () => {
  const lost = { id: 'urn:b', titel: 'Faust' };
  const { lines, parsed } = await read(
    JSON.stringify({ '@context': FEW_TERMS, '@graph': [{ id: 'urn:a', p: 'a' }, lost] }),
  );
  expect(lines).toEqual(['<urn:a> <urn:p> "a" .']);
  expect(parsed.at(-1)).toMatchObject({ kind: 'unreadable', reason: expect.stringContaining('"titel"') });
  expect(JSON.parse(parsed.at(-1).original.bytes)).toEqual({ '@context': FEW_TERMS, '@graph': [lost] });
});

test('a language tag keeps its case, wherever it is stated', async () => {
  const context = { '@language': 'en-GB', map: { '@id': 'urn:p', '@container': '@language' } };
  const json = { '@context': context, map: { 'zh-Hant': 'a' }, 'urn:p': ['b', { '@value': 'c', '@language': 'FI' }] };
  const { triples } = await read(JSON.stringify(json));
  expect(triples.map(({ object }) => object)).toEqual(['"a"@zh-Hant', '"b"@en-GB', '"c"@FI']);
});

test('an object with too many values to hold in memory is refused', async () => {
  const { broken } = await read(withContext({ id: 'urn:s', p: Array(130_000).fill(1) }));
  expect(broken).toContain('more than 122,880 values, the most that MAX_RECORD_BYTES (15 MiB) allows');
});

// JSON-LD 1.1 Processing Algorithms, step 14.2.2 of expansion.
test('the context of a nesting key applies inside it, at any depth, and nowhere else', async () => {
  const context = {
    '@vocab': 'urn:',
    details: {
      '@id': '@nest',
      '@context': { year: 'urn:issued', more: { '@id': '@nest', '@context': { by: 'urn:maker' } } },
    },
  };
  const details = [{ year: 'a', by: 'b' }, { more: { year: 'c', by: 'd' } }];
  const { lines } = await read(JSON.stringify({ '@context': context, '@id': 'urn:s', year: 'e', details }));
  expect(lines.sort()).toEqual([
    '<urn:s> <urn:by> "b" .',
    '<urn:s> <urn:issued> "a" .',
    '<urn:s> <urn:issued> "c" .',
    '<urn:s> <urn:maker> "d" .',
    '<urn:s> <urn:year> "e" .',
  ]);
});
