import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '@accession/config';
import { takeOverJob } from '@accession/extractor';
import { makeReady, queueOf } from '@accession/jobs';
import { silentLogger } from '@accession/logger';
import { openQueue, queueSettings } from '@accession/queue';
import { jobStoreSettings, openJobStore } from '@accession/stores';
import { eventually, runApp } from '@accession/testing';
import { expect, onTestFinished, test } from 'vitest';
import { aJob } from '../../../packages/jobs/test/fixtures.ts';
import { book, books, installation } from './accession.ts';

const RECORDS = 5000;

async function withStores() {
  const accession = installation();
  const settings = readSettings({ ...jobStoreSettings, ...queueSettings }, [{ ACCESSION_DATA: accession.data }]);
  const opening = { log: silentLogger, signal: new AbortController().signal, patienceMs: 0 };
  const [jobs, queue] = await Promise.all([openJobStore(settings, opening), openQueue(settings, opening)]);
  onTestFinished(() => Promise.all([jobs.close(), queue.close()]));
  return { ...accession, jobs, queue };
}

/** A run that has loaded some of a.mrc, a record at a time. */
async function partlyLoaded() {
  const accession = await withStores();
  const running = accession.start('run', accession.write('a.mrc', books(RECORDS)), '-DCHUNK_SIZE=1');
  const { id } = await eventually(
    async () => (await accession.jobs.list()).find(({ counts }) => counts.read > 0) ?? false,
  );
  return { ...accession, running, id };
}

test('after Ctrl-C the way out is named: abort ends the job with no importer running, and it can then be undone', async () => {
  const { running, id, json } = await partlyLoaded();
  expect(await running.kill('SIGINT')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`accession abort ${id.slice(0, 8)}`),
  });
  expect(await json('abort', id)).toMatchObject({ status: 0, state: 'ABORT', finished: true });
  const { counts } = (await json('jobs', id)).jobs[0];
  expect([counts.read, counts.created + counts.skipped]).toEqual([RECORDS, RECORDS]);
  expect((await json('undo', id)).jobs[0].counts.deleted).toBe(counts.created);
});

test('an export holds nothing of an unfinished job, which does not hold up the export of another source', async () => {
  const { running, id, start, json, run, write, cwd } = await partlyLoaded();
  await running.kill();
  const refused = await start('export', '--out', 'all.mrc', '-DEXPORT_WAIT_SECONDS=0');
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(`${id.slice(0, 8)}.*nothing was written`) });
  expect(existsSync(join(cwd, 'all.mrc'))).toBe(false);
  await run(write('b.mrc', books(2)), '--source', 'other', '-DEXPORT_WAIT_SECONDS=0');
  expect(await json('export', '--source', 'other', '--out', 'other.mrc')).toMatchObject({ status: 0, records: 2 });
});

test('a run says so when it first finishes a job whose delivery has changed since the crash', async () => {
  const { running, id, start, write, jobs } = await partlyLoaded();
  await running.kill();
  const { status, stderr } = await start('run', write('a.mrc', book('new')));
  expect([status, stderr]).toEqual([0, expect.stringMatching(`${id.slice(0, 8)}.*DONE.*5,000 created`)]);
  expect((await jobs.list()).map(({ counts }) => counts.created)).toEqual([RECORDS, 1]);
});

test('a run lets a later prio job of its source go ahead, though it is not its own', async () => {
  const { running, id, jobs } = await partlyLoaded();
  await jobs.add(makeReady(aJob({ source: 'default', priority: 'prio' }, { id: 'prio' }), 0));
  await eventually(async () => (await jobs.get('prio')).state === 'DONE' || !running.running());
  expect([(await jobs.get('prio')).state, (await jobs.get(id)).state]).toEqual(['DONE', 'IMPORTING']);
});

test('abort ends an interrupted queueing whose delivery is gone, and frees its messages', async () => {
  const { jobs, queue, json, start } = await withStores();
  const job = aJob({ source: 'default' }, { id: 'abc' });
  await jobs.add(job);
  await queue.declare(queueOf(job, 'UPSERT'));
  await queue.send(queueOf(job, 'UPSERT'), [{ headers: {}, body: book(1) }]);

  expect((await start('jobs', 'abc')).stdout).toContain('accession abort abc');
  expect(await json('abort', 'abc')).toMatchObject({ status: 0, finished: true });
  expect(await queue.depth(queueOf(job, 'UPSERT'))).toBeUndefined();
});

test('a rejects folder that cannot be written holds up neither the job nor the dumps', async () => {
  const { data, run, write, json } = installation();
  mkdirSync(data);
  writeFileSync(join(data, 'rejects'), '');
  await run(write('a.mrc', book(1)));
  const result = await run(write('b.mrc', books(2)), '--operation', 'CREATE');
  expect(result).toMatchObject({ status: 3, state: 'DONE', rejects: null, counts: { created: 1, rejected: 1 } });
  expect(result.dumps.csv).toContain('Book 2');

  rmSync(join(data, 'rejects'));
  expect((await json('jobs', result.id)).jobs[0].rejects).toMatch(/rejects\.mrc$/);
});

test("OPERATION, which is the importer service's, does not keep a run from its own job", async () => {
  const { run, write } = installation({ OPERATION: 'CREATE' });
  expect(await run(write('a.mrc', book(1)))).toMatchObject({ status: 0, state: 'DONE' });
});

test("the dumps hold nothing of another source's unfinished job, and the warning names it", async () => {
  const { running, id, start, write, json, run } = await partlyLoaded();
  await running.kill();
  const { status, stdout, stderr } = await start('run', write('b.mrc', book('new')), '--source', 'other', '--json');
  expect([status, JSON.parse(stdout).exports, stderr]).toEqual([0, [], expect.stringContaining(id.slice(0, 8))]);
  expect(await json('check')).toMatchObject({ status: 0, unfinished: [id] });
  expect((await run('a.mrc')).dumps.csv.trim().split('\n')).toHaveLength(1 + RECORDS + 1);
});

/** A process that is frozen while it reads a large delivery. */
async function frozenWhileReading(path, ...args) {
  const accession = await withStores();
  mkdirSync(join(accession.cwd, path, '..'), { recursive: true });
  accession.write(path, books(30_000));
  const reading = accession.start(...args);
  const job = await eventually(
    async () => (await accession.jobs.list()).find(({ parts }) => parts.UPSERT.holder) ?? false,
  );
  reading.signal('SIGSTOP');
  expect((await accession.jobs.get(job.id)).state).toBe('QUEUEING');
  accession.write('mended.mrc', Buffer.concat([book(1, 'Book 1, mended'), book('new')]));
  return { ...accession, reading, job };
}

test('a correction that is run while a complete delivery is still being read has the last word', async () => {
  const { reading, start, jobs, run } = await frozenWhileReading('a.mrc', 'run', 'a.mrc', '--complete');
  const correcting = start('run', 'mended.mrc');
  await eventually(async () => (await jobs.list())[1]?.state === 'IN_QUEUE');
  reading.signal('SIGCONT');
  expect([(await reading).status, (await correcting).status]).toEqual([0, 0]);
  const { csv } = (await run()).dumps;
  expect([csv.includes('Book 1, mended'), csv.includes('Book new')]).toEqual([true, true]);
});

test('a run takes over an inbox job whose extractor has died, and loads its own after it', async () => {
  const { reading, run, jobs, data } = await frozenWhileReading('accession-data/inbox/a.mrc', 'extractor', '--records');
  await reading.kill();
  expect((await run('mended.mrc')).dumps.csv).toContain('Book 1, mended');
  expect((await jobs.list()).map(({ state, counts }) => [state, counts.created])).toEqual([
    ['DONE', 30_000],
    ['DONE', 1],
  ]);
  expect(readdirSync(join(data, 'inbox'))).toEqual(['a.mrc.done']);
});

test('it fails that job if its file has gone', async () => {
  const { reading, run, jobs, data } = await frozenWhileReading('accession-data/inbox/a.mrc', 'extractor', '--records');
  await reading.kill();
  rmSync(join(data, 'inbox', 'a.mrc'));
  expect((await run('mended.mrc')).status).toBe(0);
  expect((await jobs.list()).map(({ state }) => state)).toEqual(['ERROR', 'DONE']);
});

test("it leaves alone a job of another data folder's inbox", async () => {
  const { reading, jobs, cwd } = await frozenWhileReading('accession-data/inbox/a.mrc', 'extractor', '--records');
  await reading.kill();
  mkdirSync(join(cwd, 'other', 'inbox'), { recursive: true });
  const [job] = await jobs.list();
  await takeOverJob({ jobs }, { ACCESSION_DATA: join(cwd, 'other') }, job, new AbortController().signal);
  expect(await jobs.get(job.id)).toMatchObject({ state: 'QUEUEING', error: null });
});

test('a delivery that kills serve is given up at the sixth start and stays so, and the next one loads', async () => {
  const { jobs, start, write, data } = await withStores();
  mkdirSync(join(data, 'inbox'));
  write('accession-data/inbox/a.mrc', book(1, 'Poison'));
  write('accession-data/inbox/b.mrc', book(2));
  const dies = `const json = JSON.stringify;
    JSON.stringify = (value, ...rest) => { const text = json(value, ...rest); if (text?.includes('Poison')) process.kill(process.pid, 'SIGKILL'); return text; };`;
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(dies)}`, WATCH_SETTLE_SECONDS: '1' };
  const serve = () => runApp('cli', ['serve', '--port', '0', '--data', data], { env });
  for (let death = 0; death < 5; death++) expect((await serve()).signal).toBe('SIGKILL');

  for (const _ of [1, 2]) {
    const serving = serve();
    await eventually(async () => serving.stderr().includes('given up') && (await jobs.list())[1]?.state === 'DONE');
    expect((await serving.kill('SIGTERM')).status).toBe(0);
  }
  expect((await jobs.list()).map(({ state }) => state)).toEqual(['ERROR', 'DONE']);
  expect((await start('run', 'accession-data/inbox/a.mrc')).status).toBe(0);
});
