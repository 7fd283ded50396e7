// The stores are trusted only together: `check`, `rebuild`, and the refusals that name them.
import { appendFileSync, copyFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '@accession/disk';
import { describe, expect, test } from 'vitest';
import { book, books, dumpsOf, EXAMPLES, installation } from './accession.ts';
import { given, HAS_SERVERS, onServers } from './places.ts';

/** Ten records, one of them mended and one deleted by a second job. `older` is a copy of each store from between the two. */
async function loaded(env = {}) {
  const accession = installation(env);
  const { run, write, data, cwd, start } = accession;
  const state = (name) => join(data, 'state', `${name}.sqlite`);
  await run(write('a.mrc', books(10)));
  for (const name of Object.keys(env).length === 0 ? ['catalogue', 'jobs'] : [])
    copyFileSync(state(name), join(cwd, name));
  const { dumps } = await run(write('b.mrc', Buffer.concat([book(1, 'Book 1, mended'), book(2, 'Book 2', 'd')])));
  const latest = () => readFileSync(join(data, 'exports', 'catalogue-latest.csv'), 'utf8');
  return {
    ...accession,
    dumps,
    state,
    remove: (name) => ['', '-wal', '-shm'].map((suffix) => rmSync(state(name) + suffix, { force: true })),
    restoreOlder: (name) => copyFileSync(join(cwd, name), state(name)),
    /** A further delivery is refused with these words, before it has a job, and the dumps stay. */
    async expectRefusal(words, ...settings) {
      const { status, stderr } = await start('run', write('c.mrc', book(11)), ...settings);
      expect([status, stderr]).toEqual([2, expect.stringMatching(words)]);
      expect((await start('jobs', ...settings)).stdout).not.toContain('c.mrc');
      expect(latest()).toBe(dumps.csv);
    },
    async expectWorking(...settings) {
      expect(await accession.json('check', ...settings)).toMatchObject({
        status: 0,
        ok: true,
        records: 9,
        problems: [],
      });
      expect(await run(write('c.mrc', book(11)), ...settings)).toMatchObject({ status: 0, counts: { created: 1 } });
      expect(latest().trim().split('\n')).toHaveLength(11);
    },
  };
}

test.each([
  ['missing', (stores) => stores.remove('catalogue'), 'is missing', 9],
  ['an older copy', (stores) => stores.restoreOlder('catalogue'), 'is older than the ledger', 2],
])('a catalogue that is %s is refused, and rebuild makes it whole', async (_, spoil, words, changed) => {
  const stores = await loaded();
  spoil(stores);
  await stores.expectRefusal(`${words}.*accession rebuild`);
  for (const service of [
    ['export-generator', 'once'],
    ['importer', '-DTARGET=catalogue'],
  ]) {
    expect(await stores.start(...service)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('accession rebuild'),
    });
  }
  expect(await stores.json('check')).toMatchObject({ status: 1, ok: false });

  const rebuilt = await stores.json('rebuild');
  expect([rebuilt.status, rebuilt.changed, dumpsOf(rebuilt)]).toEqual([0, changed, stores.dumps]);
  await stores.expectWorking();
});

test('a pruned ledger can still rebuild the catalogue', async () => {
  const stores = await loaded();
  expect((await stores.json('prune', '--before', '2999-01-01')).pruned).toHaveLength(2);
  stores.remove('catalogue');
  expect(dumpsOf(await stores.json('rebuild'))).toEqual(stores.dumps);
});

test("another installation's catalogue is refused, and never overwritten", async () => {
  const [stores, other] = [await loaded(), await loaded()];
  other.restoreOlder('catalogue');
  copyFileSync(other.state('catalogue'), stores.state('catalogue'));
  await stores.expectRefusal('knows nothing of');
  expect(await stores.start('rebuild')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('knows nothing of'),
  });
});

test.each([
  ['missing', (stores) => stores.remove('jobs'), { created: 9 }],
  ['an older copy', (stores) => stores.restoreOlder('jobs'), { updated: 1, deleted: 1 }],
])('a job store that is %s is refused, also by rebuild, until the catalogue is kept', async (_, spoil, counts) => {
  const stores = await loaded();
  spoil(stores);
  await stores.expectRefusal('accession rebuild --keep-catalogue');
  expect(await stores.start('rebuild')).toMatchObject({ status: 2, stderr: expect.stringContaining('backup') });
  expect((await stores.json('check')).status).toBe(1);

  expect(dumpsOf(await stores.json('rebuild', '--keep-catalogue'))).toEqual(stores.dumps);
  expect((await stores.json('jobs')).jobs.at(-1)).toMatchObject({ state: 'DONE', counts });
  await stores.expectWorking();
  stores.remove('catalogue');
  expect(await stores.json('rebuild')).toMatchObject({ status: 0, records: 10 });
});

test('a lost state folder is no first run', async () => {
  const stores = await loaded();
  rmSync(join(stores.data, 'state'), { recursive: true });
  await stores.expectRefusal('jobs.sqlite is missing');
  expect((await stores.start('rebuild')).status).toBe(2);
});

test('nor is it where no file names the job store, as in a folder that separate services have filled', async () => {
  const stores = await loaded();
  for (const name of ['state', '.job-store.json']) rmSync(join(stores.data, name), { recursive: true });
  await stores.expectRefusal('jobs.sqlite is empty');
});

test('a catalogue that is only missing is not kept', async () => {
  const stores = await loaded();
  stores.remove('catalogue');
  const kept = await stores.start('rebuild', '--keep-catalogue');
  expect(kept).toMatchObject({ status: 2, stderr: expect.stringContaining('without --keep-catalogue') });
  expect(dumpsOf(await stores.json('rebuild'))).toEqual(stores.dumps);
});

test('check finds a record that was changed, removed or added behind the ledger, and rebuild mends those', async () => {
  const stores = await loaded();
  const catalogue = new Database(stores.state('catalogue'));
  catalogue.exec(
    `UPDATE records SET (block, start, length) = (SELECT block, start, length FROM records WHERE id = '3') WHERE id = '4'; UPDATE records SET id = 'x' WHERE id = '5'`,
  );
  catalogue.close();
  const { status, problems } = await stores.json('check');
  expect([status, problems]).toEqual([
    1,
    [expect.stringContaining('4 has another text, 5 is missing, x should not be there')],
  ]);
  expect(await stores.json('rebuild')).toMatchObject({ status: 0, changed: 3 });
  await stores.expectWorking();
});

test.each([
  ['a changed dump', ({ data }) => appendFileSync(join(data, 'exports', 'catalogue-latest.csv'), 'x'), 'has changed'],
  ['no dumps', ({ data }) => rmSync(join(data, 'exports'), { recursive: true }), 'holds no dumps'],
  [
    'an outcome that is gone',
    ({ state }) =>
      new Database(state('jobs')).exec(
        "DELETE FROM chunk_rows WHERE chunk IN (SELECT number FROM chunks WHERE statuses LIKE '%deleted%')",
      ),
    'counts 1 deleted',
  ],
])('check finds %s', async (_, spoil, words) => {
  const stores = await loaded();
  spoil(stores);
  expect(await stores.start('check')).toMatchObject({ status: 1, stdout: expect.stringContaining(words) });
});

describe.skipIf(!HAS_SERVERS)('on the servers', () => {
  test('the example loads, and check passes', async () => {
    const { run, json } = installation(Object.assign({}, ...Object.values(await onServers())));
    expect((await run(join(EXAMPLES, 'delivery'))).status).toBe(0);
    expect(await json('check')).toMatchObject({ status: 0, ok: true, jobs: 2, dumps: 3 });
  });

  test('rebuild moves the catalogue to a SPARQL store, and forgetting the endpoint is then refused', async () => {
    const [stores, { catalogue }] = [await loaded(), await onServers()];
    await stores.expectRefusal('accession rebuild', ...given(catalogue));
    expect(dumpsOf(await stores.json('rebuild', ...given(catalogue)))).toEqual(stores.dumps);
    await stores.expectRefusal('MU_SPARQL_ENDPOINT.*accession rebuild');
    await stores.expectWorking(...given(catalogue));
  });

  test("check finds a source's graph that was dropped, and rebuild fills it again", async () => {
    const { catalogue } = await onServers();
    const stores = await loaded(catalogue);
    await fetch(catalogue.MU_SPARQL_ENDPOINT, {
      method: 'POST',
      body: new URLSearchParams({ update: `CLEAR GRAPH <${catalogue.CATALOGUE_GRAPH}>` }),
    });
    expect(await stores.json('check')).toMatchObject({ status: 1, problems: [expect.stringContaining('triples')] });
    expect((await stores.json('rebuild')).status).toBe(0);
    await stores.expectWorking();
  });

  test.each(['jobs', 'catalogue', 'buckets', 'jobs catalogue'])(
    'forgetting the settings for %s once is refused',
    async (forgotten) => {
      const all = await onServers();
      const others = Object.entries(all).flatMap(([name, settings]) => (forgotten.includes(name) ? [] : settings));
      const { run, start, write, data } = installation();
      const { dumps } = await run(write('a.mrc', books(3)), ...given(...Object.values(all)));
      const { status, stderr } = await start('run', write('b.mrc', book(4)), ...given(...others));
      expect([status, stderr]).toEqual([
        2,
        expect.stringContaining(
          Object.keys(all[forgotten.split(' ')[0]]).find((name) => /URI|SPARQL|BUCKET/.test(name)),
        ),
      ]);
      expect(readFileSync(join(data, 'exports', 'catalogue-latest.csv'), 'utf8')).toBe(dumps.csv);
      expect(await run('b.mrc', ...given(...Object.values(all)))).toMatchObject({ status: 0, counts: { created: 1 } });
    },
  );

  test('rebuild without the bucket settings moves the query API to the data folder', async () => {
    const { run, write, start, events } = installation();
    await run(write('a.mrc', books(3)), ...given((await onServers()).buckets));
    expect(await start('rebuild')).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('no longer go to the bucket'),
    });
    expect([(await run()).status, events().length]).toEqual([0, 3]);
  });
});
