import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '@accession/config';
import { jobJson } from '@accession/jobs';
import { silentLogger } from '@accession/logger';
import { openQueue } from '@accession/queue';
import { openJobStore } from '@accession/stores';
import { eventually, hasTool, runApp } from '@accession/testing';
import { expect, test } from 'vitest';
import { packed } from '../../../../packages/archives/test/deliveries.ts';
import { zipOf } from '../../../../packages/archives/test/zip-writer.ts';
import { inboxSettings, watchInbox } from '../../src/index.ts';
import { filesIn, folderWith } from './folders.ts';

const turtle = (name: string) => `<http://example.org/${name}> <http://example.org/title> "${name}" .\n`;

const opening = { log: silentLogger, signal: new AbortController().signal, patienceMs: 0 };

async function jobsIn(data: string) {
  const store = await openJobStore({ ACCESSION_DATA: data }, opening);
  const jobs = await store.list({}).finally(() => store.close());
  return jobs.map((job) => ({ ...job, ...jobJson(job) })).toSorted((a, b) => a.delivery.localeCompare(b.delivery));
}

test("the inbox's deliveries become jobs of their subfolder's source; a bad one stays, and the status is 1", async () => {
  const data = folderWith({
    'inbox/a.ttl': turtle('a'),
    'inbox/b.zip': '123',
    'inbox/vendor/c.zip': zipOf([{ name: 'c.ttl', content: turtle('c') + turtle('d') }]),
  });
  const { status, stdout, stderr } = await runApp('extractor', ['--records', '--data', data]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('b.zip holds no records')]);
  expect(stdout).toContain('c.zip: 2 queued as job ');
  expect(filesIn(join(data, 'inbox'))).toEqual(['a.ttl.done', 'b.zip', 'vendor/c.zip.done']);
  expect(await jobsIn(data)).toMatchObject([
    { source: 'default', state: 'IN_QUEUE', total: 1, target: 'catalogue', operation: 'UPSERT', priority: 'bulk' },
    { state: 'ERROR' },
    { source: 'vendor', state: 'IN_QUEUE', total: 2 },
  ]);
});

test.skipIf(!hasTool('zip'))('of what a Mac user zips, the records are read and the rest is ignored', async () => {
  const files = {
    'a.ttl': turtle('a'),
    '__MACOSX/._a.ttl': '\0\x05\x16\x07',
    '.DS_Store': '\0\0\0\x01Bud1',
    'README.pdf': '%PDF-1.7\n',
  };
  const data = folderWith({ 'inbox/a.zip': packed(files, 'ln -s a.ttl link.ttl; zip -qry $OUT .') });
  expect(await runApp('extractor', ['--records', '--data', data])).toMatchObject({ status: 0 });
  expect(await jobsIn(data)).toMatchObject([{ total: 1, entries: { read: 1, ignored: 4 } }]);
});

test('flags and settings reach the job, and dir and filter choose the files', async () => {
  const data = folderWith({});
  const dir = folderWith({ 'a.ttl': turtle('a'), 'b.txt': turtle('b') });
  const flags = ['--source', 'x', '--prio', '--operation', 'UPDATE', '--replace', '--force', '-Dfilter=*.ttl'];
  const env = { EXTRACTOR_MODE: 'records', ACCESSION_DATA: data, dir };
  expect(await runApp('extractor', flags, { env })).toMatchObject({ status: 0 });
  const request = {
    source: 'x',
    priority: 'prio',
    operation: 'UPDATE',
    replace: true,
    allow: ['conflicts', 'stale', 'deletions'],
  };
  expect(await jobsIn(data)).toMatchObject([request]);
  expect(filesIn(dir)).toEqual(['a.ttl.done', 'b.txt']);
});

test.skipIf(!['7z', 'zstd', 'bzip2', 'xz'].every(hasTool))('the built program can load every decoder', async () => {
  const commands = [
    '7z a -tzip -mm=Deflate64 $OUT a',
    '7z a -t7z $OUT a',
    'zstd <a >$OUT',
    'bzip2 <a >$OUT',
    'xz <a >$OUT',
  ];
  const deliveries = commands.map((command, index) => [
    `inbox/${index}`,
    packed({ a: turtle('a').repeat(50) }, command),
  ]);
  const { status, stdout } = await runApp('extractor', [
    '--records',
    '--data',
    folderWith(Object.fromEntries(deliveries)),
  ]);
  expect([status, stdout.match(/: 1 queued/g)?.length]).toEqual([0, commands.length]);
});

test('two watchers make one job of each delivery, and end cleanly on SIGTERM', async () => {
  const data = folderWith({});
  const args = ['--records', '--watch', '--data', data, '-DWATCH_SETTLE_SECONDS=1'];
  const watchers = [runApp('extractor', args), runApp('extractor', args)];
  await eventually(() => watchers.every((watcher) => watcher.stderr().includes('watching')));
  const names = [...'abcdefgh'];
  const inbox = folderWith(Object.fromEntries(names.map((name) => [name, turtle(name)])), join(data, 'inbox'));
  await eventually(() => expect(filesIn(inbox)).toEqual(names.map((name) => `${name}.done`)));

  const results = await Promise.all(watchers.map((watcher) => watcher.kill('SIGTERM')));
  expect(results.map(({ status }) => status)).toEqual([0, 0]);
  expect(results.flatMap(({ stdout }) => stdout.match(/queued/g) ?? [])).toHaveLength(names.length);
  expect((await jobsIn(data)).map(({ delivery }) => delivery)).toEqual(names);
});

test('watchInbox makes the inbox, and a job of what comes into it', async () => {
  const data = folderWith({});
  const settings = readSettings(inboxSettings, [{ ACCESSION_DATA: data, WATCH_SETTLE_SECONDS: '1' }]);
  const [jobs, queue] = [await openJobStore(settings, opening), await openQueue(settings, opening)];
  const stop = new AbortController();
  const watching = watchInbox({ jobs, queue, log: silentLogger }, settings, {
    signal: stop.signal,
    onResult: () => stop.abort(),
  });
  await eventually(() => existsSync(join(data, 'inbox')));
  folderWith({ 'inbox/vendor/a.ttl': turtle('a') }, data);
  await watching.finally(() => Promise.all([jobs.close(), queue.close()]));
  expect(await jobsIn(data)).toMatchObject([{ delivery: 'a.ttl', source: 'vendor', total: 1 }]);
});

test.each([
  [['--records', 'missing.zip'], 'missing.zip: there is no such file or folder'],
  [['--records', '-DTARGET=record-load-api'], 'needs --operation CREATE or --operation UPDATE'],
  [['--records', '--watch', 'a.ttl'], '--watch takes folders'],
  [['--source', 'x'], 'add --records'],
  [[], 'set dir'],
])('the call %j is refused with status 2', async (args, message) => {
  const { status, stderr } = await runApp('extractor', args, { cwd: folderWith({ 'a.ttl': '' }) });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
