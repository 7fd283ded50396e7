// What stops a delivery from spoiling the catalogue, and how each guard is lifted.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, utimesSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { eventually, hasTool } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { book, books, dumpsOf, installation } from './accession.ts';
import { input, mrk, outcomesOf, titlesIn } from './deliveries.ts';
import { serving } from './serving.ts';

describe('conflicts', () => {
  test('of two works under one id in a delivery, the first is loaded and the second is rejected', async () => {
    const { start, run } = installation();
    const { status, stdout } = await start('run', input('02b-unimarc-one-id.mrc'), input('07a-two-works-one-id.mrc'));
    expect([status, stdout.match(/record 2.*: conflict/g)?.length]).toEqual([3, 2]);
    const { dumps } = await run();
    expect(dumps.xml).toMatch(/Les étés de la rivière/);
    expect(dumps.xml).toMatch(/Harbour Board/);
    expect(dumps.xml).not.toMatch(/Traité de chimie|Forestry/);
  });

  test('a mended title with the same LCCN is an update', async () => {
    const { status, jobs, dumps } = await installation().run(input('07b-first.mrc'), input('07c-corrected.mrc'));
    expect([status, jobs[1].counts.updated, titlesIn(dumps)]).toEqual([0, 1, ['The harbor lights']]);
  });

  test("records with their neighbours' ids overwrite nothing, and neither does a stub", async () => {
    const { run, write } = installation();
    const titles = ['Fire tests, part 1', 'Fire tests, part 2', 'Fire research in 1990', 'Fire research in 1991'];
    await run(write('a.mrk', [...titles, 'Tides'].map((title, index) => mrk(index, title)).join('')));
    const shifted = titles.map((title, index) => mrk((index + 1) % titles.length, title));
    const { status, counts, dumps } = await run(write('b.mrk', [...shifted, mrk(4, '')].join('')));
    expect([status, counts.rejected, titlesIn(dumps)]).toEqual([3, 5, [...titles, 'Tides'].sort()]);
  });
});

describe('stale records', () => {
  test('the newer 005 wins, though it comes first in the archive', async () => {
    const { status, skippedBecause, dumps } = await installation().run(input('06-newer-first.zip'));
    expect([status, skippedBecause.stale, titlesIn(dumps)]).toEqual([0, 1, ['Tides, corrected']]);
  });

  test('a 005 in the future blocks no correction, and the summary tells stale from identical', async () => {
    const { run, start, write } = installation();
    const at = (year) => ({ changed: `${year}0101120000.0` });
    await run(write('a.mrk', mrk(1, 'Tides', at(2162)) + mrk(2, 'Dunes', at(2021)) + mrk(3, 'Reefs', at(2021))));
    write('b.mrk', mrk(1, 'Tides, mended', at(2022)) + mrk(2, 'Dunes, old', at(2020)) + mrk(3, 'Reefs', at(2022)));
    expect((await start('run', 'b.mrk', '--dry-run')).stdout).toContain('skipped: 1 identical, 1 stale');
    const { counts, skippedBecause, dumps } = await run('b.mrk');
    expect([counts, skippedBecause]).toMatchObject([
      { updated: 1, skipped: 2 },
      { identical: 1, stale: 1 },
    ]);
    expect(titlesIn(dumps)).toEqual(['Dunes', 'Reefs', 'Tides, mended']);
  });
});

test('--allow lifts the guards one by one, and --force lifts all three', async () => {
  const { run, start, write } = installation();
  await run(write('a.mrk', mrk(1, 'Tides') + mrk(2, 'Dunes', { changed: '20210101120000.0' }) + mrk(3, 'Reefs')));
  write('b.mrk', mrk(1, 'Chemistry') + mrk(2, 'Dunes, old', { changed: '20200101120000.0' }));
  for (const [flags, expected] of [
    [['--allow', 'conflicts'], { updated: 1, rejected: 0, skipped: 1, deleted: 0 }],
    [['--allow', 'stale'], { updated: 1, rejected: 1, skipped: 0, deleted: 0 }],
    [['--allow', 'deletions'], { updated: 0, rejected: 1, skipped: 1, deleted: 1 }],
    [['--allow', 'stale,conflicts'], { updated: 2, deleted: 0 }],
    [['--force'], { updated: 2, deleted: 1 }],
  ]) {
    expect((await run('b.mrk', '--complete', '--dry-run', ...flags)).counts, flags.join(' ')).toMatchObject(expected);
  }
  expect(await start('run', 'b.mrk', '--allow', 'conflict')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('conflicts,stale,deletions'),
  });
});

describe('a complete delivery', () => {
  const withTar = test.skipIf(!hasTool('tar'));
  const archive = ({ cwd, write }, entries) => {
    const names = Object.entries(entries).map(([name, content]) => write(name, content));
    execFileSync('tar', ['-cf', 'all.tar', ...names], { cwd });
    return 'all.tar';
  };

  withTar('deletes nothing if an entry is empty or looks like data and is not read', async () => {
    const accession = installation();
    const { run, write } = accession;
    await run(write('all.mrc', books(10)));
    for (const [name, content] of Object.entries({
      'last.mrc': '',
      'deletions.txt': 'ocm0000010\nocm0000011\n',
      'last.xml': '<oai_marc status="n"><fixfield id="1">"10"</fixfield></oai_marc>',
    })) {
      const delivery = archive(accession, { 'first.mrc': books(9), [name]: content });
      expect(await run(delivery, '--complete'), name).toMatchObject({ status: 1, counts: { rejected: 1, deleted: 0 } });
    }
    expect(await run('all.tar')).toMatchObject({ status: 3, counts: { rejected: 1 }, entries: { ignored: 0 } });
  });

  withTar('is not held up by a PDF or a checksum file', async () => {
    const accession = installation();
    await accession.run(accession.write('all.mrc', books(10)));
    const entries = { 'a.mrc': books(9), 'notes.pdf': '%PDF-1.4\n', 'a.mrc.md5': `${'0a'.repeat(16)}  a.mrc\n` };
    expect(await accession.run(archive(accession, entries), '--complete')).toMatchObject({
      status: 0,
      counts: { rejected: 0, deleted: 1 },
      entries: { read: 1, ignored: 2 },
    });
  });

  test('counts a rejected record as present if its id is known', async () => {
    const accession = installation();
    const { run, write } = accession;
    await run(write('a.mrc', books(10)));
    const job = await run(write('b.mrc', Buffer.concat([books(8), book(9, 'Another work')])), '--complete');
    expect([job.status, (await outcomesOf(accession, job)).slice(8)]).toEqual([3, ['rejected 9', 'deleted 10']]);
  });

  test('waits in the inbox as a bare file until it has been still for a minute', async () => {
    const { putInInbox, data, api, finished } = await serving();
    const path = (name) => join(data, 'inbox', name);
    const age = (name, seconds) => utimesSync(path(name), new Date(), new Date(Date.now() - seconds * 1000));
    putInInbox('vendor/complete/all.mrc', books(3));
    age('vendor/complete/all.mrc', 5);
    // Once two files that came after it are taken, the watcher has had its chance.
    for (const count of [1, 2]) {
      putInInbox(`other/${count}.mrc`, books(count));
      await eventually(() => existsSync(path(`other/${count}.mrc.done`)));
    }
    expect((await api('/jobs?source=vendor')).jobs).toEqual([]);

    age('vendor/complete/all.mrc', 61);
    await eventually(() => existsSync(path('vendor/complete/all.mrc.done')));
    const [{ id }] = (await api('/jobs?source=vendor')).jobs;
    expect(await finished(id)).toMatchObject({ complete: true, counts: { created: 3 } });
  });
});

test('an undo leaves what a later delivery has confirmed, and can be finished once that is undone', async () => {
  const accession = await serving();
  const { run, write, json, api, text } = accession;
  const first = await run(write('a.mrc', books(3)));
  const second = await run(write('b.mrc', books(2, 3)));

  const partly = await json('undo', first.id);
  expect([partly.status, titlesIn(dumpsOf(partly))]).toEqual([3, ['Book 3', 'Book 4']]);
  expect((await json('outcomes', partly.jobs[0].id, '--status', 'rejected')).outcomes).toMatchObject([
    { id: '3', reason: expect.stringMatching(/^conflict/) },
  ]);
  expect(await api(`/jobs/${first.id}`)).toMatchObject({ undone: false });
  expect(await text(`/jobs/${first.id}`)).toMatch(/Undo….*partly undone|partly undone.*Undo…/s);

  await json('undo', second.id);
  const wholly = await json('undo', first.id);
  expect([wholly.status, wholly.jobs[0].counts.deleted, titlesIn(dumpsOf(wholly))]).toEqual([0, 1, []]);
  expect(await api(`/jobs/${first.id}`)).toMatchObject({ undone: true });
});

test('a later delivery that changed nothing can be undone, which frees the undo of the first', async () => {
  const { run, write, json } = await installation();
  const first = await run(write('a.mrc', books(2)));
  const copy = await run(write('copy.mrc', books(2)), '--again');
  expect((await json('undo', first.id)).jobs[0].counts).toMatchObject({ rejected: 2 });

  const withdrawn = await json('undo', copy.id);
  expect([withdrawn.status, titlesIn(dumpsOf(withdrawn))]).toEqual([0, ['Book 1', 'Book 2']]);
  const undone = await json('undo', first.id);
  expect([undone.status, titlesIn(dumpsOf(undone))]).toEqual([0, []]);
});

describe('a -D name that is no setting', () => {
  test.each(['run', 'serve', 'importer', 'export-generator', 'stasher', 'dashboard'])(
    'is refused by %s, which suggests the near one',
    async (command) => {
      const { start, data } = installation();
      expect(await start(command, '-DEXCLUDE_SOURCE=x')).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('-DEXCLUDE_SOURCES?'),
      });
      expect(existsSync(data)).toBe(false);
    },
  );

  test('is refused by the extractor of records, while the raw extractor only warns', async () => {
    const { start, write } = installation();
    const args = ['extractor', write('a.mrc', books(1)), '-Djava.io.tmpdir=tmp'];
    expect(await start(...args, '--records')).toMatchObject({ status: 2, stderr: expect.stringContaining('java.io') });

    const silentBroker = createServer((socket) => socket.on('error', () => {}).resume()).listen(0, '127.0.0.1');
    onTestFinished(() => void silentBroker.close());
    await once(silentBroker, 'listening');
    const raw = start(...args, `-Djms.brokerUrl=tcp://127.0.0.1:${silentBroker.address().port}`);
    await eventually(() => /warn.*-Djava\.io\.tmpdir is no setting/i.test(raw.stderr()));
    await raw.kill();
  });
});
