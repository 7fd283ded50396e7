import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  eventually,
  hasServer,
  runApp,
  sharedServer,
  startProxy,
  startServer,
  temporaryFolder,
} from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ask, faultyEndpoint, insert, rowsOf } from './endpoint-faults.ts';
import { EX, marcChange, readCsv, setUp } from './setting-up.ts';

const NEVER = '0 0 0 29 2 *';
const EVERY_SECOND = '* * * * * *';
const STATUS = 'http://redpencil.data.gift/id/concept/JobStatus/';
const LONG_AGO = '"2020-01-01T00:00:00Z"^^<http://www.w3.org/2001/XMLSchema#dateTime>';
const ONE_SET = ['T.csv', 'T.json', 'T.ttl', 'dcat.ttl', 'latest.csv', 'latest.json', 'latest.ttl'].map(
  (end) => `mandaten-${end}`,
);
const PREFIXES = `PREFIX task: <http://redpencil.data.gift/vocabularies/tasks/> PREFIX adms: <http://www.w3.org/ns/adms#>
  PREFIX nfo: <http://www.semanticdesktop.org/ontologies/2007/03/22/nfo#> PREFIX dct: <http://purl.org/dc/terms/>
  PREFIX nie: <http://www.semanticdesktop.org/ontologies/2007/01/19/nie#>
  PREFIX export: <http://redpencil.data.gift/vocabularies/exports/> `;

/** A catalogue of one book with an export configuration. On an endpoint, it has graphs of its own. */
async function stack(url?: string, given = {}) {
  const graph = `${EX}${randomUUID()}`;
  const store = url ? { MU_SPARQL_ENDPOINT: url, JOBS_GRAPH: `${graph}/jobs`, FILES_GRAPH: `${graph}/files` } : {};
  const place = await setUp(
    { ...store, ...given, CATALOGUE_GRAPH: graph },
    {
      'csv-export.sparql': `SELECT ?title FROM <${graph}> { ?s <http://schema.org/name> ?title }`,
      'type-export.json': JSON.stringify({
        types: [{ type: '<http://schema.org/Book>', additionalFilter: `GRAPH <${graph}> { ?resource ?p ?o }` }],
      }),
    },
  );
  await place.load('default', [marcChange('1', 'Walden')]);
  const env = { ...place.env, PORT: '0', SHARE_DIR: place.data, EXPORT_CRON_PATTERN: NEVER, RETRY_CRON_PATTERN: NEVER };
  const spawn = (more = {}, args: string[] = []) => runApp('export-generator', args, { env: { ...env, ...more } });
  return { ...place, graph, spawn, serve: (more = {}) => clientOf(spawn(more)) };
}

async function clientOf(app: ReturnType<typeof runApp>) {
  const port = await eventually(() => /"port":(\d+)/.exec(app.stderr())?.[1] ?? (app.running() ? false : 'ended'));
  expect(port, app.stderr()).not.toBe('ended');
  const call = (path: string, method = 'GET') => fetch(`http://127.0.0.1:${port}${path}`, { method });
  const task = async (path: string) => (await (await call(path)).json()).data.attributes;
  return {
    ...{ app, call, task },
    post: async () => (await call('/export-tasks', 'POST')).headers.get('location'),
    ended: (path: string) => eventually(() => task(path).then((found) => found.status !== 'ongoing' && found)),
  };
}

const midway = (listing: () => string[]) => eventually(() => listing().some((name) => name.endsWith('.ttl.part')));
const STALLED = { SLEEP_INTERVAL: '600000' };
const SLOW = { SLEEP_INTERVAL: '300' };

describe.for([
  { name: 'embedded', can: true, url: async () => undefined },
  { name: 'on Virtuoso', can: hasServer('virtuoso'), url: async () => (await sharedServer('virtuoso')).url },
])('$name', ({ can, url }) => {
  test.skipIf(!can)('a killed export publishes nothing, ends cancelled, and the next succeeds', async () => {
    const { serve, listing, exports } = await stack(await url());
    const first = await serve(SLOW);
    const calls = await Promise.all([1, 2, 3].map(() => first.call('/export-tasks', 'POST')));
    expect(calls.map(({ status }) => status).sort()).toEqual([202, 503, 503]);
    const killed = calls.find(({ ok }) => ok).headers.get('location');
    await midway(listing);
    await first.app.kill();

    const { task, post, ended, call, app } = await serve();
    expect(listing()).toEqual([]);
    expect(await task(killed)).toMatchObject({ status: 'cancelled', statusUri: `${STATUS}canceled` });
    const path = await post();
    expect(await ended(path)).toEqual({
      uri: `http://redpencil.data.gift/id/task/${basename(path)}`,
      ...{ status: 'done', statusUri: `${STATUS}success`, numberOfRetries: 0, error: null },
    });
    expect((await call(`/export-tasks/${randomUUID()}`)).status).toBe(404);
    expect((await app.kill('SIGTERM')).status).toBe(0);
    expect(listing()).toEqual(ONE_SET);
    expect(readCsv(join(exports, 'mandaten-latest.csv'))).toEqual([['title'], ['Walden']]);
  });

  test.skipIf(!can)('EXPORT_KEEP removes older exports with their tasks', async () => {
    const { serve, listing, env, graph } = await stack(await url());
    const { post, ended, call, app } = await serve({ EXPORT_KEEP: '1' });
    const old = await post();
    await ended(old);
    expect((await ended(await post())).status).toBe('done');
    expect((await call(old)).status).toBe(404);
    await app.kill('SIGTERM');
    expect(listing()).toEqual(ONE_SET);
    if (!env.MU_SPARQL_ENDPOINT) return;
    // A job, a task and a container; and for each dump an export and a local file.
    const subjects = `SELECT DISTINCT ?s FROM <${graph}/jobs> FROM <${graph}/files> { ?s ?p ?o }`;
    expect(await rowsOf(env.MU_SPARQL_ENDPOINT, subjects)).toHaveLength(3 + 4);
  });

  test.skipIf(!can).each(['running', 'stopped'])(
    'a narrowing while it is %s removes dumps with their tasks',
    async (state) => {
      const { serve, spawn, listing, env, graph, configure, exports, data } = await stack(await url());
      for (const name of ['csv-export.sparql', 'type-export.json']) rmSync(join(data, 'config', name));
      let service = await serve();
      const old = await service.post();
      await service.ended(old);
      if (state === 'stopped') await service.app.kill('SIGTERM');
      configure({ 'publish.yaml': 'sources: [other]' });
      if (state === 'stopped') {
        await spawn({}, ['once']);
        service = await serve();
      }
      await eventually(() => expect(readCsv(join(exports, 'mandaten-latest.csv'))).toHaveLength(1));
      expect((await service.call(old)).status).toBe(404);
      await service.app.kill('SIGTERM');
      expect(listing()).toEqual(ONE_SET);
      if (!env.MU_SPARQL_ENDPOINT) return;
      const subjects = `SELECT DISTINCT ?s FROM <${graph}/jobs> FROM <${graph}/files> { ?s ?p ?o }`;
      expect(await rowsOf(env.MU_SPARQL_ENDPOINT, subjects)).toHaveLength(state === 'running' ? 3 + 4 : 0);
    },
  );
});

test('it exports on its schedule, and a stop in the middle leaves nothing', async () => {
  const { serve, listing } = await stack();
  const { app } = await serve({ ...STALLED, EXPORT_CRON_PATTERN: EVERY_SECOND });
  const id = await eventually(() => /"task":"(.*?)"/.exec(app.stderr())?.[1] ?? false);
  expect((await app.kill('SIGTERM')).status).toBe(0);
  expect(listing()).toEqual([]);
  const { task } = await serve();
  expect(await task(`/export-tasks/${id}`)).toMatchObject({ status: 'cancelled', error: 'stopped by SIGTERM' });
});

test('a wrong configuration ends it at the start', async () => {
  const { spawn, configure } = await stack();
  configure({ 'csv-export.sparql': 'SELECT ?s { ?s no:prefix ?o }' });
  expect(await spawn()).toMatchObject({ status: 2, stderr: expect.stringMatching(/csv-export.sparql: .* at 1:/) });
});

test('a stack that mounts the folder of 0.x is refused, with the steps to move up', async () => {
  const root = temporaryFolder();
  mkdirSync(join(root, 'data', 'exports'), { recursive: true });
  const env = { SHARE_DIR: join(root, 'share'), FILE_OUTPUT_DIR: join(root, 'share', 'exports'), ACCESSION_DATA: root };
  expect(await runApp('export-generator', ['once'], { env })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"migrate"'),
  });
});

describe.skipIf(!hasServer('virtuoso'))('on Virtuoso', () => {
  test("the job, the task and the files are in the store, and another service's busy task is untouched", async () => {
    const { url } = await sharedServer('virtuoso');
    const { spawn, graph, exports } = await stack(url);
    const other = `<${EX}task> a task:Task ; adms:status <${STATUS}busy> ; task:operation <${EX}other> ; dct:isPartOf <${EX}job> ;
      <http://mu.semte.ch/vocabularies/core/uuid> "1" ; dct:created "2020" ; dct:modified "2020"`;
    await ask(url, `${PREFIXES} INSERT DATA { GRAPH <${graph}/jobs> { ${other} } }`, 'update');
    const proxy = await startProxy(url);
    onTestFinished(proxy.close);
    proxy.refuse();
    const app = spawn({ MU_SPARQL_ENDPOINT: proxy.url });
    await eventually(() => app.stderr().includes('trying again'));
    proxy.resume();
    const { post, ended } = await clientOf(app);
    await ended(await post());

    const expected = readdirSync(exports)
      .filter((name) => /\d{17}\.(csv|ttl)/.test(name))
      .sort()
      .map((name) => [
        ...[`${STATUS}success`, name, name.endsWith('csv') ? 'text/csv' : 'text/turtle'],
        ...[String(statSync(join(exports, name)).size), `share://exports/${name}`],
      ]);
    const model = `${PREFIXES} SELECT ?status ?name ?format ?size ?local {
      GRAPH <${graph}/jobs> { ?task adms:status ?status ; task:resultsContainer/task:hasFile ?file ; dct:isPartOf ?job .
        ?job a <http://vocab.deri.ie/cogs#Job> ; adms:status ?status ; dct:modified ?modified }
      GRAPH <${graph}/files> { ?file a export:Export ; nfo:fileName ?name ; dct:format ?format ; nfo:fileSize ?size .
        ?local a nfo:LocalFileDataObject ; nie:dataSource ?file } } ORDER BY ?format`;
    expect(expected).toHaveLength(2);
    expect(await rowsOf(url, model)).toEqual(expected);
    const others = `${PREFIXES} SELECT ?status FROM <${graph}/jobs> { <${EX}task> adms:status ?status }`;
    expect(await rowsOf(url, others)).toEqual([[`${STATUS}busy`]]);
  });

  test('the updates of catalogue and tasks go to MU_SPARQL_UPDATEPOINT, and no query does', async () => {
    const { url } = await sharedServer('virtuoso');
    const [reader, writer] = [await faultyEndpoint(url), await faultyEndpoint(url)];
    const seen = new Set();
    for (const [name, endpoint] of Object.entries({ reader, writer })) {
      endpoint.fault = (request, forward) => {
        seen.add(`${name}: ${/\b(INSERT|DELETE)\b/.test(request) ? 'update' : 'query'}`);
        return forward();
      };
    }
    const { post, ended } = await (await stack(reader.url, { MU_SPARQL_UPDATEPOINT: writer.url })).serve();
    expect((await ended(await post())).status).toBe('done');
    expect([...seen].sort()).toEqual(['reader: query', 'writer: update']);
  });

  test('a failing export is retried NUMBER_OF_RETRIES times, and then has failed', async () => {
    const endpoint = await faultyEndpoint((await sharedServer('virtuoso')).url);
    const { serve, listing } = await stack(endpoint.url);
    const { post, ended } = await serve({ RETRY_CRON_PATTERN: EVERY_SECOND, NUMBER_OF_RETRIES: '2' });
    endpoint.fault = async (request, forward) => ({
      ...(await forward()),
      ...(/COUNT.*title/s.test(request) && { status: 206 }),
    });
    const error = expect.stringContaining('only a part');
    expect(await ended(await post())).toMatchObject({ status: 'failed', numberOfRetries: 2, error });
    expect(listing()).toEqual([]);
  });

  test.each([
    ['before', 'cancelled', []],
    ['after', 'done', ONE_SET],
  ])('killed just %s its dumps are registered, a task is %s', async (moment, status, files) => {
    const endpoint = await faultyEndpoint((await sharedServer('virtuoso')).url);
    const { serve, listing, graph } = await stack(endpoint.url);
    const { post, app } = await serve();
    endpoint.fault = async (request, forward) => {
      if (!request.includes('task:hasFile')) return forward();
      // Only the first of the request's operations, as when the store goes down too.
      if (moment === 'after') await forward(request.split(/ ;\nDELETE/)[0]);
      throw await app.kill();
    };
    const path = await post();
    await app;
    endpoint.fault = undefined;
    expect((await (await serve()).task(path)).status).toBe(status);
    expect(listing()).toEqual(files);
    expect(
      await rowsOf(endpoint.url, `${PREFIXES} SELECT ?status FROM <${graph}/jobs> { ?s adms:status ?status }`),
    ).toHaveLength(2);
  });

  test('when the store is killed midway, nothing is left, and the retry succeeds', async () => {
    const virtuoso = await startServer('virtuoso');
    onTestFinished(virtuoso.stop);
    const { serve, listing } = await stack(virtuoso.url);
    const { post, ended, app } = await serve({ ...SLOW, RETRY_CRON_PATTERN: EVERY_SECOND });
    const path = await post();
    await midway(listing);
    await virtuoso.kill();
    await eventually(() => app.stderr().includes('the export failed'));
    expect(listing()).toEqual([]);
    await virtuoso.restart();
    expect(await ended(path)).toMatchObject({ status: 'done', numberOfRetries: 1, error: null });
    expect(listing()).toEqual(ONE_SET);
  });

  test('a comment in type-export.json gives one warning, and the export goes on', async () => {
    const { serve, configure, data } = await stack((await sharedServer('virtuoso')).url);
    const [type] = JSON.parse(readFileSync(join(data, 'config', 'type-export.json'), 'utf8')).types;
    configure({
      'type-export.json': JSON.stringify({ comment: 'books', types: [{ ...type, filterComment: 'ours' }] }),
    });
    const { post, ended, app } = await serve();
    expect((await ended(await post())).status).toBe('done');
    expect(app.stderr().match(/type-export.json: .*? is ignored/g)).toEqual([
      'type-export.json: top level: the key \\"comment\\" is ignored',
      'type-export.json: types[0]: the key \\"filterComment\\" is ignored',
    ]);
  });

  test('a task that the original left failed is retried, if it has retries to go', async () => {
    const { url } = await sharedServer('virtuoso');
    const { serve, graph } = await stack(url);
    const failed = (id: string, more = '') => `<${graph}/job/${id}> adms:status <${STATUS}failed> .
      <${graph}/task/${id}> a task:Task ; <http://mu.semte.ch/vocabularies/core/uuid> "${id}" ; ${more}
        adms:status <${STATUS}failed> ; dct:isPartOf <${graph}/job/${id}> ; dct:created ${LONG_AGO} ; dct:modified ${LONG_AGO} ;
        task:operation <http://lblod.data.gift/id/jobs/concept/TaskOperation/exportMandatarissen> .`;
    const tasks = [
      failed('spent', 'export:numberOfRetries 3 ;'),
      failed('fresh'),
      failed('last', `export:numberOfRetries 2 ; task:error <${graph}/error> ;`),
      `<${graph}/error> <http://open-services.net/ns/core#message> "no room" .`,
    ];
    await ask(url, `${PREFIXES} INSERT DATA { GRAPH <${graph}/jobs> { ${tasks.join('\n')} } }`, 'update');
    const { task } = await serve({ RETRY_CRON_PATTERN: EVERY_SECOND });
    await eventually(async () =>
      expect(await Promise.all(['spent', 'fresh', 'last'].map((id) => task(`/export-tasks/${id}`)))).toMatchObject([
        { status: 'failed', numberOfRetries: 3 },
        { status: 'done', numberOfRetries: 1 },
        { status: 'done', numberOfRetries: 3, error: null },
      ]),
    );
  });

  test('after migrate, EXPORT_KEEP removes an old dump with all its metadata, and leaves the others whole', async () => {
    const { url } = await sharedServer('virtuoso');
    const { spawn, serve, graph, exports } = await stack(url);
    const nameOf = (year: number) => `mandaten-${year}0101000000000.csv`;
    mkdirSync(exports);
    for (const year of [2018, 2019, 2020]) writeFileSync(join(exports, nameOf(year)), 'name\n');
    const described = (year: number, type = 'a <http://mu.semte.ch/vocabularies/ext/export/Export> ;') =>
      `<http://mu-exporter/exports/${basename(graph)}-${year}> ${type} <http://mu.semte.ch/vocabularies/core/uuid> "${year}" ;
        <http://www.semanticdesktop.org/ontologies/2007/03/22/nfo#filename> "${nameOf(year)}" .`;
    // That of 2017 was migrated and removed by Accession 0.1.0. That of 2018 is another program's.
    await insert(url, `${graph}/old`, [described(2017, ''), described(2019), described(2020)]);
    const env = { MU_APPLICATION_GRAPH: `${graph}/old`, EXPORT_KEEP: '2' };
    expect(await spawn(env, ['migrate'])).toMatchObject({ status: 0 });
    const { post, ended } = await serve(env);
    expect((await ended(await post())).status).toBe('done');

    expect(readdirSync(exports).filter((name) => name.includes('0101000000000'))).toEqual([2018, 2020].map(nameOf));
    for (const part of ['old', 'files']) {
      const query = `SELECT DISTINCT ?s FROM <${graph}/${part}> { ?s ?p ?o FILTER(CONTAINS(STR(?s), "${basename(graph)}")) }`;
      expect(await rowsOf(url, query)).toEqual([[`http://mu-exporter/exports/${basename(graph)}-2020`]]);
    }
  });

  test('migrate moves the tasks and exports of 0.x, and is safe to repeat', async () => {
    const { url } = await sharedServer('virtuoso');
    const { spawn, serve, graph } = await stack(url);
    const [old, uuid] = ['http://mu.semte.ch/vocabularies/ext/export/', '<http://mu.semte.ch/vocabularies/core/uuid>'];
    const words = ['done', 'failed', 'cancelled', 'ongoing'];
    await insert(url, `${graph}/old`, [
      ...words.map(
        (word) => `<http://mu-exporter/tasks/${word}> a <${old}Task> ; ${uuid} "${word}" ; <${old}status> "${word}" .`,
      ),
      `<http://mu-exporter/exports/1> a <${old}Export> ; ${uuid} "1" ;
        <http://www.semanticdesktop.org/ontologies/2007/03/22/nfo#filename> "mandaten-20200101000000000.csv" .`,
    ]);
    for (const moved of ['tasks 4, exports 1', 'tasks 0, exports 0']) {
      expect((await spawn({ MU_APPLICATION_GRAPH: `${graph}/old` }, ['migrate'])).stdout).toContain(moved);
    }
    const { task } = await serve();
    const statuses = await Promise.all(words.map(async (word) => (await task(`/export-tasks/${word}`)).status));
    expect(statuses).toEqual(['done', 'failed', 'cancelled', 'cancelled']);
    expect(await rowsOf(url, `${PREFIXES} SELECT * FROM <${graph}/files> { ?local nie:dataSource ?file }`)).toEqual([
      ['share://exports/mandaten-20200101000000000.csv', 'http://mu-exporter/exports/1'],
    ]);
  });
});
