import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createApp } from '../src/app.ts';
import { readAccess } from '../src/index.ts';
import { addJob, newDashboard } from './dashboard.ts';
import { addExport, addRecord, publish, scope } from './published-files.ts';

const TOKEN = 'a-token-for-this-test';
const STAFF = { authorization: `Bearer ${TOKEN}` };
const VISITORS = [{}, { accept: 'text/html' }, { origin: 'https://portal.example.org' }];
const REQUESTS = [
  ...VISITORS.map((visitor) => ['GET', visitor]),
  ['HEAD', {}],
  ['POST', {}],
  ['OPTIONS', VISITORS.at(-1)],
];
const ABOUT = 'base: https://data.example.org/\ncontact: data@example.org';
const [WIDE, NARROW] = ['20260301000000000', '20260302000000000'];
const ALWAYS_OPEN = /^\/(health|sign-in|sign-out|assets\/.*)$/;
const PUBLISHED = /^\/(|index\.json|oai|(exports|collected|records)\/.*)$/;

const QUERIES = {
  '/search': ['q=title'],
  '/held': ['source=gpo&id=gpo-1', 'source=vendor&id=vendor-1'],
  '/history': ['record=1'],
  '/api/history': ['record=1'],
  '/oai': [
    'verb=Identify',
    'verb=ListSets',
    'verb=ListIdentifiers&metadataPrefix=marc21',
    'verb=ListRecords&metadataPrefix=marc21',
    'verb=ListRecords&metadataPrefix=oai_dc',
  ],
};

/** The source `vendor` has licensed records, and the 650 of `gpo` is for staff. The later export and day have neither. */
async function library(env = {}) {
  const dashboard = await newDashboard({ ACCESSION_TOKEN: TOKEN, ...env });
  const { jobs, query, folders, ask } = dashboard;
  await addRecord(dashboard, 'gpo', 'gpo-1', 'Free title', 'Staff only');
  await addRecord(dashboard, 'vendor', 'vendor-1', 'Licensed title', 'Licensed subject');
  await addJob(jobs, 'job', ['rejected'], 1, 'vendor');
  const upload = await ask('/api/uploads?name=a&source=vendor', { method: 'POST', headers: STAFF, body: 'x' });
  const [wide, narrow] = [scope(['gpo', 'vendor']), scope(['gpo'], ['6XX'])];
  addExport(folders, NARROW, narrow, 'gpo-1 Free title');
  addExport(folders, WIDE, wide, 'gpo-1 Free title Staff only vendor-1 Licensed title');
  const files = {
    'scopes.json': { days: { '2026-03-01': wide, '2026-03-02': narrow }, index: wide },
    'index.json': { days: [{ day: '2026-03-01', 'total-events': 1, sources: [{ source_id: 'vendor' }] }] },
    'collected/2026-03-01/events.json': 'vendor-1',
    'collected/2026-03-01/sources/vendor/events.json': 'vendor-1',
    'collected/2026-03-02/events.json': 'gpo-1',
    'collected/2026-03-02/deposits.json': 'vendor-1',
    'collected/2026-02-28/events.json': 'vendor-1, of a day with no scope',
  };
  for (const [key, content] of Object.entries(files)) await query.write(key, JSON.stringify(content));

  const valuesOf = (name, path) =>
    ({
      job: ['job'],
      sequence: ['1'],
      id: path.includes('/uploads/') ? [upload.json().id] : ['gpo-1', 'vendor-1'],
      source: ['gpo', 'vendor'],
      name: readdirSync(folders.exports),
      key: [...Object.keys(files).map((key) => key.replace('collected/', '')), '..%2Fscopes.json'],
    })[name] ?? expect.fail(`give this test values for :${name} in ${path}`);
  const addressesOf = (path) => {
    const [parameter, name] = /:(\w+)(?:\{.*\})?/.exec(path) ?? [];
    if (name) return valuesOf(name, path).flatMap((value) => addressesOf(path.replace(parameter, value)));
    return [path.replace('*', 'scopes.json'), ...(QUERIES[path] ?? []).map((query) => `${path}?${query}`)];
  };

  /** Every answer that someone without the token can get from any route that the router knows. */
  async function walk() {
    const { adapters, settings } = dashboard;
    const { routes } = createApp({ ...adapters, settings }, readAccess(settings));
    expect(routes.filter(({ method }) => !['ALL', 'GET', 'POST'].includes(method))).toEqual([]);
    const answers = [];
    for (const address of new Set(routes.flatMap(({ path }) => addressesOf(path)))) {
      const [path, form] = address.split('?');
      for (const [method, visitor] of REQUESTS) {
        const headers = { ...visitor, 'content-type': 'application/x-www-form-urlencoded' };
        const isForm = method === 'POST';
        const answer = await ask(isForm ? path : address, { method, headers, body: isForm ? form : undefined });
        // The way back from signing in only repeats the request.
        const { location, ...told } = answer.headers;
        const shown = JSON.stringify(told) + answer.text.replace(/<header status="deleted">.*?<\/header>/gs, '');
        const isRefused = [401, 403].includes(answer.status) || location?.startsWith('/sign-in?') === true;
        answers.push({ ...answer, line: `${method} ${address}`, path, shown, isRefused });
      }
    }
    return answers;
  }
  return { ...dashboard, walk };
}

const linesOf = (answers, isWanted) => [...new Set(answers.filter(isWanted).map(({ line }) => line))];
const showing = (answers, pattern) => linesOf(answers, ({ shown }) => pattern.test(shown));
const openBeside = (answers, ...patterns) =>
  linesOf(answers, ({ path, isRefused }) => !isRefused && !patterns.some((pattern) => pattern.test(path)));

test.each([
  ['no publish.yaml', undefined],
  ['a wrong publish.yaml', 'sources: all\nvendor: yes'],
])('with %s, no route gives a record, an id or a source without the token', async (_, text) => {
  const { walk, ask, folders } = await library();
  if (text) publish(folders, text);
  const answers = await walk();
  expect(answers.map(({ line }) => line)).toEqual(
    expect.arrayContaining(['POST /api/jobs/job/undo', 'GET /records/vendor/vendor-1', 'GET /metrics']),
  );
  expect(openBeside(answers, ALWAYS_OPEN)).toEqual([]);
  expect(showing(answers, /gpo|vendor|Licensed|Free title|publish\.yaml/)).toEqual([]);
  expect(showing(answers, /access-control/)).toEqual([]);

  for (const path of ['/exports/catalogue-latest.xml', '/index.json', '/records/vendor/vendor-1', '/api/jobs/job']) {
    const { text, headers } = await ask(path, { headers: STAFF });
    expect([text, headers['cache-control'], headers['access-control-allow-origin']], path).toEqual([
      expect.stringContaining('vendor'),
      'no-store',
      undefined,
    ]);
  }
});

test('with publish.yaml, no route shows an unlisted source or a hidden field, also after it has narrowed', async () => {
  const { walk, ask, folders } = await library();
  publish(folders, `sources: [gpo, vendor]\n${ABOUT}`);
  const before = await walk();
  expect(openBeside(before, ALWAYS_OPEN, PUBLISHED)).toEqual([]);
  expect(showing(before, /no scope|"hide"/)).toEqual([]);
  expect(showing(before, /vendor/)).toEqual(
    expect.arrayContaining(['GET /index.json', 'GET /exports/catalogue-latest.xml', 'GET /records/vendor/vendor-1']),
  );
  expect(showing(before, /Staff only/)).toContain('GET /records/gpo/gpo-1');

  publish(folders, `sources: [gpo]\nhide: [6XX]\n${ABOUT}`);
  const after = await walk();
  expect(openBeside(after, ALWAYS_OPEN, PUBLISHED)).toEqual([]);
  expect(showing(after, new RegExp(`vendor|Licensed|Staff only|${WIDE}`))).toEqual([]);
  expect(showing(after, /gpo-1/).filter((line) => !line.includes('/oai'))).toEqual([
    'GET /collected/2026-03-02/events.json',
    ...['csv', 'ttl', 'xml'].map((extension) => `GET /exports/catalogue-${NARROW}.${extension}`),
    'GET /records/gpo/gpo-1',
  ]);
  expect(linesOf(after, ({ path, shown }) => /access-control/.test(shown) && !PUBLISHED.test(path))).toEqual([]);

  for (const path of ['/exports/catalogue-latest.xml', '/records/gpo/gpo-1']) {
    const { text, headers } = await ask(path, { headers: STAFF });
    expect([text, headers['cache-control']]).toEqual([expect.stringContaining('Staff only'), 'no-store']);
  }
});

test('what is closed looks like what is not there', async () => {
  const { ask, folders } = await library();
  publish(folders, 'sources: [gpo]');
  const answerTo = async (path) => {
    const { status, text, headers } = await ask(path);
    return { status, text, headers: { ...headers, date: undefined } };
  };
  for (const [closed, absent] of [
    ['/records/vendor/vendor-1', '/records/gpo/none'],
    ['/collected/2026-03-01/sources/vendor/events.json', '/collected/2026-03-01/sources/none/events.json'],
    ['/exports/catalogue-latest.ttl', '/exports/none-latest.ttl'],
  ]) {
    expect(await answerTo(closed)).toEqual({ ...(await answerTo(absent)), status: 404 });
  }
});

test('a source that EXCLUDE_SOURCES leaves out is not named by the manifest that leaves it out', async () => {
  const { walk, folders } = await library({ EXCLUDE_SOURCES: 'vendor' });
  publish(folders, 'sources: all');
  addExport(folders, NARROW, scope('all', [], ['vendor']), 'gpo-1');
  const answers = await walk();
  expect(showing(answers, /"dumps"/)).toContain('GET /exports/catalogue-latest.json');
  expect(showing(answers, /vendor/)).toEqual([]);
});

test('staff are told why publish.yaml is wrong, also under the name in its base', async () => {
  const { ask, folders } = await library();
  const page = async () => (await ask('/', { headers: { ...STAFF, host: 'data.example.org' } })).text;
  publish(folders, `sources: all\n${ABOUT}`);
  expect(await page()).toMatch(/job\.mrc/);
  publish(folders, `sources: all\nhid: [9XX]\n${ABOUT}`);
  expect(await page()).toMatch(/Nothing is public.*publish\.yaml, line 2/);
});

test('while the latest names change one by one, a wider dump does not pass under the earlier manifest', async () => {
  const { ask, folders } = await library();
  publish(folders, 'sources: [gpo]');
  addExport(folders, NARROW, scope(['gpo']), 'gpo-1');
  writeFileSync(join(folders.exports, 'catalogue-latest.ttl'), 'vendor-1');
  writeFileSync(join(folders.exports, 'catalogue-dcat.ttl'), `<catalogue-${WIDE}.ttl>`);
  expect((await ask('/exports/catalogue-latest.ttl')).text).toBe('gpo-1');
  expect((await ask('/exports/catalogue-dcat.ttl')).status).toBe(404);
});

test.each(['narrowed', 'widened'])('a day that is %s at any step of a request is not shown wide', async (change) => {
  const { ask, query, folders } = await newDashboard({ ACCESSION_TOKEN: TOKEN });
  publish(folders, 'sources: [gpo]');
  const key = 'collected/2026-03-01/events.json';
  const make = async (sources) => {
    await query.write(key, sources.join());
    await query.write('scopes.json', JSON.stringify({ days: { '2026-03-01': scope(sources) } }));
  };
  const [from, to] = change === 'narrowed' ? [['gpo', 'vendor'], ['gpo']] : [['gpo'], ['gpo', 'vendor']];
  const { open } = query;
  for (const step of [1, 2, 3]) {
    await make(from);
    let opened = 0;
    query.open = async (key) => {
      const file = await open(key);
      if (++opened === step) await make(to);
      return file;
    };
    expect((await ask(`/${key}`)).text, `step ${step}`).toMatch(/^gpo$|no such file/);
    expect(opened).toBeGreaterThanOrEqual(step);
  }
});
