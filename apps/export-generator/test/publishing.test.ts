import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Lease } from '@accession/jobs';
import { covers, readPublishing } from '@accession/publishing';
import { eventually, hasServer, hasTool, sharedServer } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { standardEndpoint } from '../../../packages/catalogue/test/endpoints.ts';
import { checkDumps } from '../src/index.ts';
import { ask } from './endpoint-faults.ts';
import { EX, marcChange, readCsv, setUp, textBelow, triplesByRapper } from './setting-up.ts';

const NAME = '<http://schema.org/name>';
const TITLES = {
  'csv-export.sparql': `SELECT ?title { ?s a <http://schema.org/Book> ; ${NAME} ?title } ORDER BY STR(?title)`,
  'type-export.json': JSON.stringify({ types: [{ type: '<http://schema.org/Book>', optionalProperties: [NAME] }] }),
};

async function library(given = {}, config = {}) {
  const place = await setUp(given, config);
  await place.load('Open Books', [marcChange('1', 'Walden', ['650', 'Solitude'], ['955', 'Staff note'])]);
  await place.load('vendor', [marcChange('2', 'Licensed')]);
  const manifest = () => JSON.parse(readFileSync(join(place.exports, 'catalogue-latest.json'), 'utf8'));
  const adapters = { ...place, log: place.opening.log };
  return {
    ...{ ...place, manifest },
    publish: (text: string) => place.configure({ 'publish.yaml': text }),
    everything: () => textBelow(place.exports),
    isOpen: async () => covers((await readPublishing(place.settings)).scope, manifest().scope),
    problems: async () =>
      (await checkDumps(adapters, place.settings, { exist: true, current: true }, place.opening.signal)).problems,
  };
}

async function onVirtuoso() {
  const { url, graph } = await sharedServer('virtuoso');
  return { MU_SPARQL_ENDPOINT: url, CATALOGUE_GRAPH: graph };
}

describe.for([
  { name: 'embedded', can: true, store: async () => ({}) },
  { name: 'on Virtuoso', can: hasServer('virtuoso'), store: onVirtuoso },
  {
    name: 'on a store that hides named graphs by default',
    can: true,
    store: async () => ({ MU_SPARQL_ENDPOINT: await standardEndpoint() }),
  },
])('$name', ({ can, store }) => {
  const it = test.skipIf(!can);

  it('after a narrowing, no file shows an unlisted source or a hidden field', async () => {
    const { run, publish, everything, manifest, problems } = await library(await store());
    await run();
    expect(everything()).toMatch(/Licensed.*Solitude|Solitude.*Licensed/s);
    publish('sources: [open books]\nhide: [650, 9XX]');
    expect(await problems()).toEqual([
      expect.stringContaining('may hold more'),
      expect.stringContaining('has changed'),
    ]);
    const { files } = await run();
    for (const file of files) expect(readFileSync(file, 'utf8')).toContain('Walden');
    expect(everything()).not.toMatch(/vendor|Licensed|Solitude|Staff note/);
    expect(manifest().scope).toEqual({ sources: ['openbooks'], except: [], hide: ['650', '9XX'] });
    expect(JSON.parse(readFileSync(files[0].replace(/ttl$/, 'json'), 'utf8'))).toEqual(manifest());
    expect([(await run()).written, await problems()]).toEqual([false, []]);
  });

  it("a configured export with no FROM reads the published sources' graphs, and no others", async () => {
    const given = await store();
    const { run, publish, everything, isOpen } = await library(given, TITLES);
    const other = `INSERT DATA { GRAPH <${EX}other> { <${EX}x> a <http://schema.org/Book> ; ${NAME} "Foreign" } }`;
    if (given.MU_SPARQL_ENDPOINT) await ask(given.MU_SPARQL_ENDPOINT, other, 'update');
    expect(readCsv((await run()).files[1])).toEqual([['title'], ['Licensed'], ['Walden']]);
    expect(everything()).not.toContain('Foreign');

    publish('sources: [open books]\nhide: [9XX, CAT]');
    const { files } = await run();
    expect(readCsv(files[1])).toEqual([['title'], ['Walden']]);
    expect(readFileSync(files[0], 'utf8')).toContain('"Walden"');
    expect(everything()).not.toMatch(/Licensed|Foreign/);
    expect(await isOpen()).toBe(true);

    publish('sources: [nobody]');
    await run();
    expect(everything()).not.toMatch(/Walden|Licensed|Foreign/);
  });
});

test.each([
  ['FROM', 'sources: [vendor]', `SELECT ?o FROM <urn:accession:catalogue/Open%20Books> { ?s ${NAME} ?o }`],
  ['GRAPH', 'sources: [vendor]', `SELECT ?o { graph <urn:accession:catalogue/Open%20Books> { ?s ${NAME} ?o } }`],
  ['hidden 2XX', 'sources: all\nhide: [2XX, 9XX]', `SELECT ?o { ?s ${NAME} ?o }`],
])('a configured export stays, and is private, with the reason in the log: %s', async (reason, file, query) => {
  const { run, isOpen, logged, problems } = await library({}, { 'csv-export.sparql': query, 'publish.yaml': file });
  const { files } = await run();
  expect(readCsv(files[0])).toContainEqual(['Walden']);
  expect(await isOpen()).toBe(false);
  expect(logged).toEqual([expect.stringMatching(`private: .*${reason}`)]);
  expect([await run(), await problems()]).toEqual([{ files, written: false }, []]);
});

test('a store with no catalogue is read as it is, and its dumps stay', async () => {
  const url = await standardEndpoint();
  await ask(url, `INSERT DATA { <${EX}x> a <http://schema.org/Book> ; ${NAME} "Foreign" }`, 'update');
  const { run, configure } = await setUp({ MU_SPARQL_ENDPOINT: url }, TITLES);
  const first = await run();
  configure({ 'publish.yaml': 'sources: [gpo]' });
  for (const { files } of [first, await run()]) expect(readCsv(files[1])).toEqual([['title'], ['Foreign']]);
});

test('EXCLUDE_SOURCES reaches the dumps', async () => {
  const { run } = await library({ EXCLUDE_SOURCES: 'Vendor' });
  expect(readCsv((await run()).files[1]).map(([source]) => source)).toEqual(['source', 'Open Books']);
});

test('a wider scope or a new title makes new dumps, and removes none', async () => {
  const { run, publish, listing } = await library();
  for (const text of ['sources: [vendor]', 'sources: all', 'sources: all\ntitle: Books']) {
    publish(text);
    expect((await run()).written).toBe(true);
  }
  expect(listing().filter((name) => name === 'catalogue-T.xml')).toHaveLength(3);
});

test('a narrowing is obeyed while an export waits for an unfinished job', async () => {
  const { run, publish, jobs, beginJob, logged, listing, everything } = await library();
  await run();
  const lease = await Lease.take(jobs.leases, 'source:vendor', 60);
  onTestFinished(() => lease.release());
  const job = await beginJob('vendor');
  await job.load([marcChange('3', 'Licensed too')]);
  const waiting = run();
  await eventually(() => logged.length > 0);
  publish('sources: [open books]');
  await eventually(() => expect(listing()).toEqual([]));
  expect(everything()).toBe('');
  await job.end();
  expect(readCsv((await waiting).files[1]).map(([source]) => source)).toEqual(['source', 'Open Books']);
});

test('a wrong file writes and removes nothing', async () => {
  const { run, publish, load, everything, problems } = await library();
  await run();
  const before = everything();
  await load('vendor', [marcChange('3', 'More')]);
  publish('sources: [open books]\nhid: [9XX]');
  await expect(run()).rejects.toMatchObject({ name: 'UsageError' });
  expect([everything(), await problems()]).toEqual([before, [expect.stringContaining('publish.yaml')]]);
});

describe.for([
  { name: 'whole', config: {} },
  { name: 'configured', config: TITLES },
])("$name dumps of 0.1.0 go, and another program's stay", ({ config }) => {
  const OTHERS = {
    'catalogue-20200101000000000.ttl': `@prefix ex: <${EX}> .\nex:a ex:b "c" .\n`,
    'catalogue-20200101000000001.csv': 'title\nOthers\n',
    'catalogue-20200101000000001.json': '[]',
  };

  test.each([
    ['EXPORT_KEEP', { EXPORT_KEEP: 1 }],
    ['a narrowing', { EXCLUDE_SOURCES: ['vendor'] }],
  ])('by %s', async (_, change) => {
    const { run, load, exports, settings } = await library({}, config);
    const old = [];
    for (const id of ['3', '4']) {
      old.push(...(await run()).files);
      await load('Open Books', [marcChange(id, `Book ${id}`)]);
    }
    for (const name of readdirSync(exports)) if (/\d\.json$/.test(name)) rmSync(join(exports, name));
    for (const [name, text] of Object.entries(OTHERS)) writeFileSync(join(exports, name), text);
    Object.assign(settings, change);
    const { files } = await run();
    expect(old.filter((file) => existsSync(file))).toEqual([]);
    expect(readdirSync(exports).filter((name) => /\d{17}/.test(name) && !(name in OTHERS))).toHaveLength(
      files.length + 1,
    );
    for (const [name, text] of Object.entries(OTHERS)) expect(readFileSync(join(exports, name), 'utf8')).toBe(text);
  });
});

test.each([
  ['go', [], ['catalogue-20200101000000002.csv']],
  ['stay', ['catalogue-20200101000000000.ttl'], ['catalogue-20200101000000001.csv', 'catalogue-20200101000000002.csv']],
])('older CSVs with the header of the last one of 0.1.0 %s beside %j', async (_, others, left) => {
  const { run, exports } = await library({ EXPORT_KEEP: '1' }, { 'csv-export.sparql': TITLES['csv-export.sparql'] });
  const dumps = [{ name: 'catalogue-20200101000000003.csv', extension: 'csv', bytes: 8, entities: 1 }];
  const files = {
    ...Object.fromEntries(others.map((name) => [name, `@prefix ex: <${EX}> .`])),
    'catalogue-20200101000000001.csv': 'title\nA\n',
    'catalogue-20200101000000002.csv': 'name\nB\n',
    'catalogue-20200101000000003.csv': 'title\nC\n',
    'catalogue-latest.json': JSON.stringify({ created: '2020-01-01T00:00:00.003Z', revision: null, dumps }),
  };
  mkdirSync(exports, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(exports, name), text);
  await run();
  expect(readdirSync(exports).filter((name) => name.includes('-20200101'))).toEqual([...others, ...left]);
});

describe.skipIf(!hasTool('rapper'))('the DCAT description', () => {
  async function described(file: string) {
    const { run, exports } = await library({}, { 'publish.yaml': file });
    const { files } = await run();
    const triples = triplesByRapper({ file: join(exports, 'catalogue-dcat.ttl') });
    const values = (part: string, property: string) =>
      triples.flatMap((line) => new RegExp(`^<[^>]*#${part}> <[^>]*[/#]${property}> (.*) \\.$`).exec(line)?.[1] ?? []);
    return { triples, values, name: files[0].slice(exports.length + 1) };
  }

  test('says what the file says, with links under its base', async () => {
    const { triples, values, name } = await described(`sources: all
base: https://data.example.org/library
title: The "best" books
description: "One\\nTwo"
publisher: A \\ B
license: https://example.org/licence 1
contact: data@example.org`);
    expect(values('ttl', 'downloadURL')).toEqual([`<https://data.example.org/library/exports/${name}>`]);
    expect(triples.join()).not.toContain(`${EX}exports`);
    expect(values('dataset', 'title')).toEqual(['"The \\"best\\" books"']);
    expect(values('dataset', 'description')).toEqual(['"One\\nTwo"']);
    expect(values('publisher', 'name')).toEqual(['"A \\\\ B"']);
    expect(values('xml', 'license')).toEqual(['<https://example.org/licence%201>']);
    expect(values('contact', 'hasEmail')).toEqual(['<mailto:data@example.org>']);
  });

  test('has what DCAT-AP 3 makes mandatory when the file gives only the sources', async () => {
    const { values } = await described('sources: all');
    const mandatory = {
      ...{ catalog: ['title', 'description', 'publisher'], dataset: ['title', 'description'] },
      ...{ publisher: ['name'], ttl: ['accessURL'], csv: ['accessURL'], xml: ['accessURL'] },
    };
    for (const [part, properties] of Object.entries(mandatory)) {
      for (const property of properties) expect(values(part, property), `${part} ${property}`).toHaveLength(1);
    }
  });
});
