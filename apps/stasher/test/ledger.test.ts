import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runApp, temporaryFolder } from '@accession/testing';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { readJson, viewsOf, writtenBy } from './files.ts';
import { at, DAY, dyingAt, newLedger } from './ledger.ts';

const PLAIN_FILES = '-DSTASH_PLAIN_FILES=true';

afterEach(() => vi.useRealTimers());

test('each change gives one event, and other outcomes and dry runs give none', async () => {
  const { data, commit, stash } = await newLedger();
  const statuses = ['created', 'updated', 'deleted', 'fixed', 'skipped', 'rejected', 'unknown'];
  const ids = await commit(
    at('10:00'),
    statuses.map((status, index) => ({ status, ...(index === 0 && { doi: '10.1234/A%2B' }) })),
  );
  await commit(at('10:30'), [{}], { dryRun: true });

  expect(await stash(at('11:00'))).toEqual({
    archive: join(data, 'archive'),
    query: join(data, 'query'),
    days: [{ day: DAY, events: 4, files: 4, partial: true }],
  });
  const { events, ...list } = readJson(data, `query/collected/${DAY}/events.json`);
  expect(list).toMatchObject({ 'total-events': 4, partial: true, previous: null });
  expect(events.map((event) => event.relation_type_id)).toEqual(['creates', 'updates', 'deletes', 'fixes']);
  expect(events[1].obj_id).toBe('urn:accession:record:vendor:r1');
  expect(events[0]).toEqual({
    id: ids[0],
    message_action: 'add',
    subj_id: `urn:accession:job:${ids[0].slice(0, -2)}`,
    obj_id: 'https://doi.org/10.1234/a%2b',
    occurred_at: at('10:00'),
    relation_type_id: 'creates',
    source_id: 'vendor',
    timestamp: at('10:00'),
    total: 1,
    record: {
      source: 'vendor',
      format: 'marc',
      id: 'r0',
      iri: 'urn:accession:record:vendor:r0',
      url: '/records/vendor/r0',
    },
    work_url: `/collected/${DAY}/works/10.1234/a%252b/events.json`,
    work_source_url: `/collected/${DAY}/works/10.1234/a%252b/sources/vendor/events.json`,
  });
  expect(readJson(data, `archive/collected/${DAY}/deposits.json`).meta).toMatchObject({ total: 4, partial: true });
});

test('a ledger without changes gives no file', async () => {
  const { data, stash } = await newLedger();
  expect(await writtenBy(data, () => stash(at('11:00')))).toEqual([]);
});

test('a later run writes only the views that gained events, and nothing if none did', async () => {
  const { data, commit, stash } = await newLedger();
  const [a, b] = await commit(at('10:00'), [{ doi: '10.1/a' }, { doi: '10.1/b' }]);
  await stash(at('11:00'));
  expect(await writtenBy(data, () => stash(at('12:00')))).toEqual([]);

  const [c] = await commit(at('13:00'), [{ doi: '10.1/b' }], { source: 'other' });
  const views = ['', 'sources/other/', 'works/10.1/b/', 'works/10.1/b/sources/other/'];
  expect(await writtenBy(data, () => stash(at('14:00')))).toEqual([
    `archive/collected/${DAY}/deposits.json`,
    ...views.map((view) => `query/collected/${DAY}/${view}events.json`),
    'query/index.json',
    'query/scopes.json',
  ]);
  expect(viewsOf(data, DAY)).toMatchObject({ '': [a, b, c], 'works/10.1/a/': [a], 'works/10.1/b/': [b, c] });
});

test('a day is final only ten minutes after its end', async () => {
  const { data, commit, stash } = await newLedger();
  await commit(at('23:59'), [{}]);
  await stash(at('00:09', '2026-03-02'));
  expect(readJson(data, `query/collected/${DAY}/events.json`).partial).toBe(true);
  expect((await stash(at('00:10', '2026-03-02'))).days).toEqual([{ day: DAY, events: 1, files: 1, partial: false }]);
  expect(readJson(data, `query/collected/${DAY}/events.json`)).not.toHaveProperty('partial');
  expect(readJson(data, `archive/collected/${DAY}/deposits.json`).meta).not.toHaveProperty('partial');
});

test.each([
  ['the same settings', {}],
  ['another URL_BASE', { URL_BASE: 'https://example.org/api' }],
  ['a source that is now excluded', { EXCLUDE_SOURCES: 'other' }],
])('a day that ends with nothing gained has the bytes of one built anew, under %s', async (_, layer) => {
  const { commit, stash, stashed, forget } = await newLedger();
  await commit(at('10:00'), [{ doi: '10.1/ä' }, {}]);
  await commit(at('10:30'), [{}], { source: 'other' });
  await stash(at('11:00'));
  await stash(at('11:00', '2026-03-02'), layer);
  const ended = stashed();

  forget();
  await stash(at('11:00', '2026-03-02'), layer);
  expect(ended).toEqual(stashed());
});

test('a partial day keeps its deposits, and is completed, after the ledger was replaced', async () => {
  const [old, next] = [await newLedger(), await newLedger()];
  const kept = await old.commit(at('10:00'), [{}, {}]);
  await old.stash(at('11:00'));
  const sameFolders = { ACCESSION_DATA: old.data };
  const added = await next.commit(at('12:00'), [{}]);
  await next.stash(at('13:00'), sameFolders);
  expect(viewsOf(old.data, DAY)['']).toEqual([...added, ...kept]);

  const last = await newLedger();
  await last.commit(at('10:00', '2026-03-03'), [{}]);
  const { days } = await last.stash(at('11:00', '2026-03-03'), sameFolders);
  expect(days[0]).toMatchObject({ day: DAY, events: 3, partial: false });
});

test('a run months later completes the partial day and the empty ones since', async () => {
  const { data, commit, stash } = await newLedger();
  await commit(at('10:00'), [{}]);
  await stash(at('11:00'));
  await commit(at('12:00'), [{}, {}]);
  await stash(at('11:00', '2026-07-01'));
  const { days } = readJson(data, 'query/index.json');
  expect(days).toHaveLength(31 + 30 + 31 + 30 + 1);
  expect(days.filter((day) => day.partial).map(({ day }) => day)).toEqual(['2026-07-01']);
  expect(days[0]).toEqual({
    day: DAY,
    'total-events': 3,
    url: `/collected/${DAY}/events.json`,
    sources: [{ source_id: 'vendor', 'total-events': 3, url: `/collected/${DAY}/sources/vendor/events.json` }],
  });
  expect(viewsOf(data, '2026-05-05')).toEqual({ '': [] });
});

test.each([{}, { URL_BASE: 'https://example.org' }, { EXCLUDE_SOURCES: 'vendor' }])(
  'a day built in steps has the bytes of one built at once, if the settings become %j',
  async (layer) => {
    const { commit, stash, stashed, forget } = await newLedger();
    await commit(at('10:00'), [{ doi: '10.1/a' }]);
    await stash(at('11:00'));
    await commit(at('12:00'), [{ doi: '10.1/b' }], { source: 'other' });
    await stash(at('11:00', '2026-03-02'), layer);
    const inSteps = stashed();
    forget();
    await stash(at('11:00', '2026-03-02'), layer);
    expect(inSteps).toEqual(stashed());
  },
);

test('a commit with an earlier time than the last one reaches its views', async () => {
  const { data, commit, stash } = await newLedger();
  const [later] = await commit(at('10:01'), [{ doi: '10.1/a' }]);
  await stash(at('10:02'));
  const [earlier] = await commit(at('10:00'), [{ doi: '10.1/b' }]);
  await stash(at('10:03'));
  expect(viewsOf(data, DAY)).toMatchObject({ '': [later, earlier], 'works/10.1/b/': [earlier] });
});

test('whichever write a run dies at, the next leaves what an unbroken run does', async () => {
  const { commit, stash, stashed, forget } = await newLedger();
  const end = at('11:00', '2026-03-04');
  await commit(at('10:00'), [{ doi: '10.1/a' }]);
  await commit(at('10:00', '2026-03-04'), [{ doi: '10.1/b' }]);
  await stash(end);
  const unbroken = stashed();

  let dieAt = 0;
  for (let died = true; died; dieAt++) {
    forget();
    await stash(at('11:00'));
    died = await stash(end, {}, dyingAt(dieAt)).then(
      () => false,
      (error) => expect(error.message).toBe('died') ?? true,
    );
    await stash(end);
    expect(stashed()).toEqual(unbroken);
  }
  expect(dieAt).toBeGreaterThan(6);
});

test('of two runs at once, one does the work', async () => {
  const { commit, stash } = await newLedger();
  await commit(at('10:00'), [{}]);
  const runs = await Promise.all([stash(at('11:00')), stash(at('11:00'))]);
  expect(runs.map(({ days }) => days.length).sort()).toEqual([0, 1]);
});

test('the stasher alone reads the ledger, and completes an earlier partial day', async () => {
  const { data, commit, stash } = await newLedger();
  const [first] = await commit(at('10:00', '2016-04-21'), [{}]);
  await stash(at('11:00', '2016-04-21'));
  const [second] = await commit(at('12:00', '2016-04-21'), [{}]);
  expect(await runApp('stasher', ['daily', '--until', '2016-06-01', '--data', data, PLAIN_FILES])).toMatchObject({
    status: 0,
  });
  expect(viewsOf(data, '2016-04-21')['']).toEqual([first, second]);
  expect(readJson(data, 'query/index.json').days.map(({ day }) => day)).toEqual(['2016-04-21', '2016-06-01']);
});

test('with neither Lagotto nor a ledger, archiving is a wrong call and makes nothing', async () => {
  const data = join(temporaryFolder(), 'data');
  const { status, stderr } = await runApp('stasher', ['daily', '--data', data]);
  expect([status, existsSync(data)]).toEqual([2, false]);
  expect(stderr).toContain('LAGOTTO_INSTANCE_URL is not set');
});

describe('whatever the clock did', () => {
  /** The ids in every day's view, and in every day of the archive. */
  function published(data) {
    const days = readdirSync(join(data, 'query', 'collected'));
    const inApi = days.flatMap((day) => viewsOf(data, day)['']);
    const inArchive = days.flatMap((day) =>
      readJson(data, `archive/collected/${day}/deposits.json`).deposits.map(({ id }) => id),
    );
    const indexed = readJson(data, 'query/index.json').days.reduce((sum, day) => sum + day['total-events'], 0);
    expect([inArchive, indexed]).toEqual([inApi, inApi.length]);
    return { days, ids: inApi.sort() };
  }

  test.each([
    ['30 days ahead', '2026-03-31', 31],
    ['5 days back', '2026-02-24', 7],
    ['at 1970', '1970-01-01', 3],
    ['ten years ahead', '2036-03-01', 3],
  ])('after a run with the clock %s, each change is there once', async (_, wrong, mostDays) => {
    const { data, commit, stash } = await newLedger();
    const ids = [];
    for (const moment of [
      at('10:00'),
      at('11:00', wrong),
      at('12:00'),
      at('13:00', wrong),
      at('14:00', '2026-03-02'),
    ]) {
      ids.push(...(await commit(moment, [{ doi: '10.1/a' }, {}])));
      await stash(moment);
      expect(published(data).ids).toEqual(ids.toSorted());
    }
    expect(published(data).days).toHaveLength(mostDays);
    expect(viewsOf(data, DAY)['works/10.1/a/']).toEqual([ids[0], ids[4]]);
  });

  test('a run that dies while it makes a final day again leaves that to the next', async () => {
    const { data, commit, stash } = await newLedger();
    const ids = await commit(at('10:00'), [{}]);
    await stash(at('11:00', '2026-09-01'));
    ids.push(...(await commit(at('12:00'), [{}])));
    const dying = (storage) =>
      new Proxy(storage, {
        get: (_, name) =>
          name === 'writeAll' && storage.location.endsWith('query')
            ? () => Promise.reject(new Error('died'))
            : (storage[name].bind?.(storage) ?? storage[name]),
      });
    await expect(stash(at('12:00', '2026-09-01'), {}, dying)).rejects.toThrow('died');
    await stash(at('13:00', '2026-09-01'));
    expect(published(data).ids).toEqual(ids.toSorted());
  });

  test.each([[['daily']], [['daily-archive', 'daily-load-query-api']]])(
    'the stasher alone makes a final day outside its range again: %j',
    async (commands) => {
      const { data, commit, stash } = await newLedger();
      const ids = await commit(at('10:00', '2016-04-21'), [{}]);
      await stash(at('11:00', '2016-04-22'));
      ids.push(...(await commit(at('12:00', '2016-04-21'), [{}])));
      for (const command of commands) {
        expect(await runApp('stasher', [command, '--until', '2016-06-01', '--data', data, PLAIN_FILES])).toMatchObject({
          status: 0,
        });
      }
      expect(published(data).ids).toEqual(ids.toSorted());
    },
  );
});
