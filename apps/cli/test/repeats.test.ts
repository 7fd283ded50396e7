// The same command twice is harmless, and a file that is really delivered again loads.
import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, startRecordLoadApi } from '@accession/testing';
import { expect, onTestFinished, test } from 'vitest';
import { book, books, installation } from './accession.ts';
import { titlesIn } from './deliveries.ts';
import { serving } from './serving.ts';

const A = books(10);
const B = Buffer.concat([book(1, 'Book 1, revised'), books(8, 2)]);

test('snapshots A, B and A again leave the catalogue at A, and A once more loads nothing', async () => {
  const { run, start, write } = installation();
  const first = await run(write('a.mrc', A), '--complete');
  await run(write('b.mrc', B), '--complete');
  const third = await run('a.mrc', '--complete');
  expect(third).toMatchObject({ repeat: false, counts: { created: 1, updated: 1, skipped: 8 } });
  expect(titlesIn(third.dumps)).toEqual(titlesIn(first.dumps));

  for (const flags of [[], ['--dry-run']]) {
    const { status, stdout } = await start('run', 'a.mrc', '--complete', ...flags);
    expect([status, stdout]).toEqual([0, expect.stringContaining('nothing was loaded')]);
    expect(stdout).not.toMatch(/\d+ created/);
  }
});

test('a script that names the same files again changes nothing, and is told of --again', async () => {
  const { run, start, write } = installation();
  const { dumps } = await run(write('a.mrc', A), write('b.mrc', B));
  expect((await start('run', 'a.mrc', 'b.mrc')).stdout).toMatch(/--again.*source has changed since.*b\.mrc/s);
  expect((await run()).dumps).toEqual(dumps);
  expect(await run('a.mrc', '--again')).toMatchObject({ repeat: false, counts: { updated: 1 } });
});

test('in the inbox, a file that comes again after another loads, and a repeat shows in the dashboard', async () => {
  const { putInInbox, data, api, text, finished } = await serving();
  async function deliver(name, content) {
    const path = join(data, 'inbox/vendor/complete', name);
    putInInbox(`vendor/complete/${name}`, content);
    utimesSync(path, new Date(), new Date(Date.now() - 120_000));
    await eventually(() => !existsSync(path));
    return finished((await api('/jobs')).jobs[0].id);
  }
  await deliver('a.mrc', A);
  await deliver('b.mrc', B);
  const third = await deliver('a.mrc', A);
  expect(third).toMatchObject({ delivery: 'a.mrc', counts: { created: 1, updated: 1 }, repeats: [] });

  const repeats = [{ job: third.id, name: 'copy.mrc', source: 'vendor' }];
  expect(await deliver('copy.mrc', A)).toMatchObject({ id: third.id, repeats });
  expect(await api('/jobs')).toMatchObject({ jobs: { length: 3 }, repeats });
  expect(await api('/jobs?source=other')).toMatchObject({ repeats: [] });
  expect(await text('/')).toMatch(/copy\.mrc.*nothing was loaded/s);
  expect(await text(`/jobs/${third.id}`)).toContain('That was a repeat');
});

test('a CREATE goes to each Aleph once, whatever the source or the flags, unless --again is given', async () => {
  const [first, second] = await Promise.all([startRecordLoadApi(), startRecordLoadApi()]);
  onTestFinished(() => Promise.all([first.close(), second.close()]));
  const { run, write } = installation(first.env);
  const create = (...flags) => run(write('a.mrc', books(3)), '--operation', 'CREATE', ...flags);
  const elsewhere = `-DRECORD_LOAD_URL=${second.env.RECORD_LOAD_URL}`;
  const loaded = () => [first.loaded.length, second.loaded.length];

  await create();
  expect(await create('--force')).toMatchObject({ repeat: true });
  expect(await create('--source', 'other', '--prio')).toMatchObject({ repeat: true });
  expect(loaded()).toEqual([3, 0]);

  expect(await create(elsewhere)).toMatchObject({ repeat: false, counts: { created: 3 } });
  expect(await create()).toMatchObject({ repeat: true });
  expect(loaded()).toEqual([3, 3]);

  await create('--again');
  expect(loaded()).toEqual([6, 3]);
});
