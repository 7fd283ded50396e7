import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '@accession/config';
import { jobStoreSettings, makeReady, newJob, openJobStore, queueOf } from '@accession/jobs';
import { silentLogger } from '@accession/logger';
import { openQueue, queueSettings } from '@accession/queue';
import { eventually } from '@accession/testing';
import { expect, onTestFinished, test } from 'vitest';
import { book, books, installation } from './accession.ts';

const RECORDS = 5000;
const REQUEST = { source: 'default', target: 'catalogue', priority: 'bulk', operation: 'UPSERT' };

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

test('a run says so when it first finishes a job whose delivery has changed since the crash', async () => {
  const { running, id, start, write, jobs } = await partlyLoaded();
  await running.kill();
  const { status, stderr } = await start('run', write('a.mrc', book('new')));
  expect([status, stderr]).toEqual([0, expect.stringMatching(`${id.slice(0, 8)}.*DONE.*5,000 created`)]);
  expect((await jobs.list()).map(({ counts }) => counts.created)).toEqual([RECORDS, 1]);
});

test('a run lets a later prio job of its source go ahead, though it is not its own', async () => {
  const { running, id, jobs } = await partlyLoaded();
  const identity = { id: 'prio', key: 'key', delivery: 'b.mrc', createdAt: new Date().toISOString() };
  const prio = newJob({ ...REQUEST, priority: 'prio' }, identity);
  await jobs.add(makeReady(prio, 0, { entries: prio.entries, splitterReport: [] }));
  await eventually(async () => (await jobs.get('prio')).state === 'DONE' || !running.running());
  expect([(await jobs.get('prio')).state, (await jobs.get(id)).state]).toEqual(['DONE', 'IMPORTING']);
});

test('abort ends an interrupted queueing whose delivery is gone, and frees its messages', async () => {
  const { jobs, queue, json, start } = await withStores();
  const job = newJob(REQUEST, { id: 'abc', key: 'key', delivery: 'a.mrc', createdAt: new Date().toISOString() });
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
