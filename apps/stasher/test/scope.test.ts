import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { covers, EVERYTHING, hasSource } from '@accession/publishing';
import { eventually, hasServer, sampleDeposits, sharedServer } from '@accession/testing';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { followLedger } from '../src/index.ts';
import { publish, readJson, textsIn, viewsOf, writtenBy } from './files.ts';
import { at, DAY, dyingAt, newLedger } from './ledger.ts';
import { daysAgo, newStasher } from './stasher.ts';

afterEach(() => vi.useRealTimers());

const NEXT = '2026-03-02';
const NOW = at('11:00', NEXT);
const GPO = { sources: ['gpo'], except: [], hide: [] };

/** A final day with two sources, and a partial one with only the licensed source. */
async function twoSources(settings = {}, [earlier, now] = [at('10:00'), NOW]) {
  const ledger = await newLedger(settings);
  const [open] = await ledger.commit(earlier, [{ doi: '10.1/open' }], { source: 'gpo' });
  for (const moment of [earlier, now]) await ledger.commit(moment, [{ doi: '10.1/licensed' }], { source: 'licensed' });
  await ledger.stash(now);
  return { ...ledger, id: open };
}

async function filesIn(query) {
  const keys = ['index.json', 'scopes.json'];
  for await (const key of query.list('collected/')) keys.push(key);
  return Object.fromEntries(await Promise.all(keys.map(async (key) => [key, await text(query.read(key))])));
}

function expectTrueScopes({ 'scopes.json': stated, ...files }) {
  const { days, index } = JSON.parse(stated);
  for (const [key, content] of Object.entries(files)) {
    const scope = key === 'index.json' ? index : (days[key.split('/')[1]] ?? EVERYTHING);
    if (content.includes('licensed')) expect(hasSource(scope, 'licensed'), key).toBe(true);
  }
}

test('narrowing leaves nothing of the other sources, also in old days, and widening brings all back', async () => {
  const { data, id, stash, stashed } = await twoSources();
  const later = at('11:00', '2026-07-01');
  await stash(later);
  const [archive, query] = stashed();

  publish(data, 'sources: [GPO]');
  await stash(later);
  expect(JSON.stringify(stashed()[1])).not.toContain('licensed');
  expect(viewsOf(data, DAY)['']).toEqual([id]);
  expect(readJson(data, 'query/scopes.json')).toMatchObject({ days: { [DAY]: GPO, [NEXT]: GPO }, index: GPO });
  expect(stashed()[0]).toEqual(archive);

  rmSync(join(data, 'config/publish.yaml'));
  await stash(later);
  expect(stashed()).toEqual([archive, query]);
});

describe.each(['a folder', ...(hasServer('minio') ? ['S3'] : [])])('in %s', (where) => {
  async function settings() {
    if (where !== 'S3') return {};
    const { url, bucket, accessKeyId, secretAccessKey } = await sharedServer('minio');
    const buckets = { QUERY_S3_BUCKET: bucket, ARCHIVE_S3_BUCKET: bucket };
    return { ...buckets, S3_ENDPOINT: url, S3_ACCESS_KEY_ID: accessKeyId, S3_SECRET_ACCESS_KEY: secretAccessKey };
  }

  test.each([
    ['narrows', 'all', 'gpo'],
    ['widens', 'gpo', 'all'],
  ])('wherever a run that %s dies, the scopes are true, and either file is then followed', async (_, from, to) => {
    // S3 refuses a request from a wrong clock.
    const now = new Date().toISOString();
    const { data, stash, open } = await twoSources(await settings(), [at('10:00', daysAgo(1)), now]);
    const { query } = (await open()).adapters;
    const views = async () =>
      Object.fromEntries(Object.entries(await filesIn(query)).filter(([key]) => !key.endsWith('deposits.json')));
    const run = async (sources, wrap) => {
      publish(data, `sources: ${sources}`);
      await stash(now, {}, wrap);
      return views();
    };
    const unbroken = { [to]: await run(to), [from]: await run(from) };

    // The steps are the same on S3, and each takes far longer there.
    const stride = where === 'S3' ? 5 : 1;
    let step = where === 'S3' ? 2 : 0;
    for (let died = true; died; step += stride) {
      died = await run(to, dyingAt(step)).then(
        () => false,
        (error) => expect(error.message).toBe('died') ?? true,
      );
      expectTrueScopes(await views());
      if (step % 2 === 0) expect(await run(to)).toEqual(unbroken[to]);
      expect(await run(from)).toEqual(unbroken[from]);
    }
    expect(step).toBeGreaterThan(7);
  });
});

test.each(['024', '8XX', '017'])('with %s hidden, no MARC record shows its DOI', async (tag) => {
  const { data, commit, stash, stashed } = await newLedger();
  await commit(at('10:00'), [{ doi: '10.1/hidden' }, { doi: '10.1/rdf', format: 'rdf', id: 'urn:a' }]);
  await stash(NOW);
  publish(data, `sources: all\nhide: [${tag}]`);
  await stash(NOW);
  expect(JSON.stringify(stashed()[1])).not.toContain('10.1/hidden');
  expect(readJson(data, `query/collected/${DAY}/events.json`).events.map((event) => event.obj_id)).toEqual([
    'urn:accession:record:vendor:r0',
    'https://doi.org/10.1/rdf',
  ]);
});

test('hiding other fields rewrites no view, and keeps the days open', async () => {
  const { data, stash } = await twoSources();
  publish(data, 'sources: all\nhide: [9XX]');
  expect(await writtenBy(data, () => stash(NOW))).toEqual(['query/scopes.json']);
  expect(covers({ ...EVERYTHING, hide: ['9XX'] }, readJson(data, 'query/scopes.json').days[DAY])).toBe(true);
});

test('a wrong file changes nothing', async () => {
  const { data, commit, stash, stashed } = await twoSources();
  const before = stashed();
  await commit(at('10:45', NEXT), [{}]);
  publish(data, 'source: gpo');
  await expect(stash(NOW)).rejects.toThrow('publish.yaml');
  expect(stashed()).toEqual(before);
});

test('a wider day that the archive lacks keeps its files and its scope, and leaves the index', async () => {
  const { data, stash } = await twoSources();
  const later = at('11:00', '2027-07-01');
  await stash(later);
  rmSync(join(data, 'archive/collected', DAY), { recursive: true });
  publish(data, 'sources: gpo');
  await stash(later);
  expect(viewsOf(data, DAY)['']).toHaveLength(2);
  expect(readJson(data, 'query/scopes.json')).toMatchObject({ days: { [DAY]: EVERYTHING }, index: GPO });
  expect(JSON.stringify(readJson(data, 'query/index.json'))).not.toContain('licensed');
});

test('following the ledger, a file that was wrong and is mended takes effect with no job', async () => {
  const { data, open } = await twoSources();
  const { adapters, settings } = await open();
  const errors = [];
  const log = { info() {}, warn() {}, error: (message) => errors.push(message) };
  const stop = new AbortController();
  publish(data, 'source: gpo');
  const following = followLedger({ ...adapters, log }, settings, { signal: stop.signal });
  try {
    await eventually(() => expect(errors[0]).toContain('publish.yaml'));
    publish(data, 'sources: gpo');
    await eventually(() => expect(readJson(data, 'query/scopes.json').index).toEqual(GPO));
  } finally {
    stop.abort();
    await following;
  }
});

test('with Lagotto, a wrong file stops only the publishing, and the schedule notices the mended one', async () => {
  const day = daysAgo(1);
  const { data, start } = await newStasher({ [day]: sampleDeposits(day, 9, 4) });
  publish(data, 'source: datacite');
  expect(await start('daily')).toMatchObject({ status: 2, stderr: expect.stringContaining('publish.yaml') });
  expect(readJson(data, `archive/collected/${day}/deposits.json`).deposits).toHaveLength(9);
  expect(textsIn(join(data, 'query'))).toEqual({});

  publish(data, 'sources: all');
  const service = start('schedule');
  const sources = () => readJson(data, 'query/index.json').days[0].sources.map((source) => source.source_id);
  try {
    await eventually(() => expect(sources()).toContain('wikipedia'));
    publish(data, 'sources: datacite');
    await eventually(() => expect(sources()).toEqual(['datacite']));
  } finally {
    await service.kill();
  }
  expect(JSON.stringify(textsIn(join(data, 'query')))).not.toContain('wikipedia');
});
