import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { Monitor } from '@accession/service';
import { nextFetch, overviewOfSources, readFetchStatus, readProfile, writeFetchStatus } from '@accession/sources';
import { eventually } from '@accession/testing';
import { writeReceiptOfFetched } from '@accession/uploads';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fetchOnSchedule } from '../src/index.ts';
import { libraryWith, put } from './library.ts';
import { startWebServer } from './web-server.ts';

const YEARLY = '0 5 1 7 *';

function startSchedule({ adapters, settings }) {
  const stop = new AbortController();
  const running = fetchOnSchedule({ ...adapters, monitor: new Monitor() }, settings, stop.signal);
  onTestFinished(async () => {
    stop.abort();
    await running;
  });
}

test('a time that was missed is made up for, a new source waits for its time, and a wrong profile holds up no other', async () => {
  const site = await startWebServer();
  put(site.folder, 'a.mrc', 'a');
  const library = await libraryWith({ fetch: { url: `${site.url}/a.mrc`, every: YEARLY } });
  put(library.data, 'config/sources/new.yaml', `fetch: {url: "${site.url}/new.mrc", every: "${YEARLY}"}`);
  put(library.data, 'config/sources/broken.yaml', 'fetch: 7');
  await writeFetchStatus(library.jobs.facts, 'vendor', { since: '2020-01-01T00:00:00Z' });
  startSchedule(library);
  await eventually(async () => (await library.deliveries.waiting()).length === 1);
  expect(new Set(site.requests.map(({ path }) => path))).toEqual(new Set(['/a.mrc']));
});

test('a failed fetch is shown, is due again after ever longer waits, and at once when its profile is mended', async () => {
  const site = await startWebServer();
  put(site.folder, 'a.mrc', 'a');
  const library = await libraryWith({ expect: '35d', fetch: { url: `${site.url}/typo.mrc`, every: YEARLY } });
  const overview = async (now) => (await overviewOfSources(library, library.data, now))[0];
  const minutes = [];
  for (let tries = 0; tries < 3; tries++) {
    await library.fetch();
    const { lastFetch, nextFetch } = await overview();
    minutes.push(Math.floor((Date.parse(nextFetch) - Date.parse(lastFetch.at)) / 60_000));
  }
  expect(minutes).toEqual([1, 2, 4]);
  expect((await overview(new Date(Date.now() + 36 * 86_400_000))).problems).toEqual([
    `its last fetch failed: ${site.url}/typo.mrc answered with status 404`,
    'it has been silent for 36 days, and its profile expects a delivery within 35 days',
  ]);

  library.setProfile({ fetch: { url: `${site.url}/a.mrc`, every: YEARLY } });
  startSchedule(library);
  await eventually(async () => (await readFetchStatus(library.jobs.facts, 'vendor')).failure === undefined);
  expect(await overview()).toMatchObject({ problems: [], lastFetch: { error: null } });
});

test.each([
  ['0 5 * * *', [2024, 0, 31, 5, 0, 0], [2024, 1, 1, 5, 0, 0]],
  ['*/20 9,8 * * *', [2024, 0, 31, 8, 20, 1], [2024, 0, 31, 8, 40, 0]],
  ['0 5 15 * mon', [2024, 1, 12, 6, 0, 0], [2024, 1, 15, 5, 0, 0]],
  ['0 0 29 2 *', [2020, 2, 1, 0, 0, 0], [2024, 1, 29, 0, 0, 0]],
])('the next fetch at "%s"', (every, last, next) => {
  expect(nextFetch({ every }, { since: new Date(...last).toISOString() })).toEqual(new Date(...next));
});

test('a delivery whose fetcher died before remembering it is finished by the next, and not fetched twice', async () => {
  const site = await startWebServer();
  put(site.folder, 'a.mrc', 'a');
  const { jobs, deliveries, fetch } = await libraryWith({ fetch: { url: `${site.url}/a.mrc` } });
  vi.spyOn(jobs.facts, 'set').mockRejectedValueOnce(new Error('the store is away'));
  expect((await fetch()).failure).toContain('the store is away');
  expect(await deliveries.waiting()).toEqual([]);
  await fetch();
  expect((await deliveries.waiting()).map(({ files }) => files)).toEqual([['a.mrc']]);
});

test('two fetches at once take a file once, and old deliveries go unless they are waiting or the last', async () => {
  const site = await startWebServer();
  for (const name of ['a', 'b', 'c']) put(site.folder, name, name);
  const { deliveries, fetch } = await libraryWith({ fetch: { url: site.url, links: '*' } });
  expect((await Promise.all([fetch(), fetch()])).flatMap(({ got }) => got)).toEqual(['a', 'b', 'c']);
  const [first] = await deliveries.list();
  await writeReceiptOfFetched(first, { job: first.id, repeat: false });
  utimesSync(join(first.folder, 'receipt.json'), 0, 0);
  await fetch();
  expect(readdirSync(deliveries.folder).map((name) => name.slice(0, 8))).toEqual(['.downloa', '00000002', '00000003']);
});

test.each([
  ['url: sftp://me:sesame@example.org/a', 'line 2: "url" is wrong: it holds a password'],
  ['oai: https://me:sesame@example.org/oai', 'line 2: "oai" is wrong: it holds a password'],
  ['url: file:///a.mrc', 'expected a URL that begins with sftp://'],
  ['url: sftp://example.org/a', "expected the user's name"],
  ['url: ftp://example.org/*/a.mrc', 'only after the last slash'],
  ['url: https://example.org/*.mrc', 'belongs in links'],
  ['url: ftp://example.org/\n  links: "*.mrc"', 'line 3: "links" is wrong'],
  ['url: ftp://example.org/\n  every: daily', 'line 3: "every" is wrong: expected a cron pattern'],
  ['every: 0 5 * * *', '"url" is missing'],
])('the profile with %j is refused', async (keys, message) => {
  const { data } = await libraryWith({});
  put(data, 'config/sources/vendor.yaml', `fetch:\n  ${keys}\n`);
  const error = await readProfile(data, 'vendor').catch((error) => error);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain('sesame');
});
