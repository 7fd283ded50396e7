import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { periodsOf } from '../src/reading/days.ts';
import { latestExports } from '../src/reading/dumps.ts';
import { newDashboard } from './dashboard.ts';

const DAY = 'collected/2026-03-01';

async function withFiles() {
  const dashboard = await newDashboard();
  const { exports, root } = dashboard.folders;
  mkdirSync(exports);
  for (const name of ['böcker-latest.ttl', 'notes.txt', '.a-latest.ttl']) writeFileSync(join(exports, name), 'Åbo');
  for (const name of ['a-latest.ttl', 'events.json']) writeFileSync(join(root, name), 'private');
  for (const key of ['events.json', 'deposits.json', 'works/10.1/a%2bb/events.json', 'works/10.1/a+b ü/events.json']) {
    await dashboard.query.write(`${DAY}/${key}`, key);
  }
  return dashboard;
}

test('dumps and the query API are served as they are, under the links that the API gives', async () => {
  const { ask } = await withFiles();
  const headers = {
    'content-type': 'text/turtle; charset=utf-8',
    'content-length': '4',
    'content-security-policy': expect.stringContaining("default-src 'none'"),
  };
  expect(await ask('/exports/b%C3%B6cker-latest.ttl')).toMatchObject({ text: 'Åbo', headers });
  expect(await ask('/exports/b%C3%B6cker-latest.ttl', { method: 'HEAD' })).toMatchObject({ text: '', headers });
  expect((await ask(`/${DAY}/works/10.1/a%252bb/events.json`)).text).toBe('works/10.1/a%2bb/events.json');
  expect((await ask(`/${DAY}/works/10.1/a%2Bb%20%C3%BC/events.json`)).text).toBe('works/10.1/a+b ü/events.json');
});

test('nothing else in or above their folders is served', async () => {
  const { ask } = await withFiles();
  const paths = [
    ...['notes.txt', '.a-latest.ttl', '../a-latest.ttl', 'x%2F..%2F..%2Fa-latest.ttl', 'a%00-latest.ttl', '%ff'].map(
      (name) => `/exports/${name}`,
    ),
    ...['deposits.json', 'works', 'events.json/events.json', '..%2F..%2F..%2Fevents.json', '%00/events.json'].map(
      (key) => `/${DAY}/${key}`,
    ),
    '/.accession-format',
    '/assets/..%2Fassets.ts',
  ];
  for (const path of paths) expect((await ask(path)).status, path).toBe(404);
});

test('a latest name is served through its links, and is absent while they lead nowhere', async () => {
  const { ask, folders } = await withFiles();
  const set = '.c-set-0123456789ab';
  mkdirSync(join(folders.exports, set));
  writeFileSync(join(folders.exports, set, 'latest.ttl'), 'Åbo');
  symlinkSync(set, join(folders.exports, '.c-latest'));
  for (const end of ['latest.ttl', 'latest.json']) symlinkSync(`.c-latest/${end}`, join(folders.exports, `c-${end}`));

  expect(await ask('/exports/c-latest.ttl')).toMatchObject({ text: 'Åbo', headers: { 'content-length': '4' } });
  for (const name of [
    'c-latest.json',
    '.c-latest',
    '.c-latest/latest.ttl',
    '.c-latest%2Flatest.ttl',
    `${set}/latest.ttl`,
  ]) {
    expect((await ask(`/exports/${name}`)).status, name).toBe(404);
  }
  expect(await latestExports(folders.exports)).toEqual([]);
});

test('a file that fails on the way does not look whole', async () => {
  const { ask, query, logged } = await withFiles();
  async function* read() {
    yield Buffer.from('{"events":[');
    throw new Error('the disk has gone');
  }
  const { open } = query;
  query.open = (key) => open(key).then((file) => file && { ...file, bytes: 100, read });
  await expect(ask(`/${DAY}/events.json`)).rejects.toMatchObject({ code: 'ECONNRESET' });
  await expect.poll(() => logged.join()).toContain('the disk has gone');
});

test('the chart has every day up to today, and months beyond a year', () => {
  const days = Object.entries({ '2024-02-28': 1, '2024-02-29': 2, '2026-02-28': 4 }).map(([day, events]) => ({
    day,
    'total-events': events,
  }));
  const now = new Date('2026-03-01T00:30:00Z');
  const month = periodsOf(days, 'month', now);
  expect([month.length, month[0].name, ...month.slice(-2)]).toEqual([
    30,
    '2026-01-31',
    { name: '2026-02-28', changes: 4 },
    { name: '2026-03-01', changes: 0 },
  ]);
  const all = periodsOf(days, 'all', now);
  expect([all.length, all[0]]).toEqual([26, { name: '2024-02', changes: 3 }]);
});
