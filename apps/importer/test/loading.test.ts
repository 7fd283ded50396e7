import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { requestUndo } from '@accession/history';
import { abort, queueOf } from '@accession/jobs';
import { createLogger, silentLogger } from '@accession/logger';
import { collect } from '@accession/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { catalogueTarget } from '../src/index.ts';
import { OfflineWatch, offlinePeriod } from '../src/offline-period.ts';
import { embedded, marc, withMethods } from './embedded.ts';

const books = (count, prefix = '') =>
  Array.from({ length: count }, (_, index) => marc(`${prefix}${index}`, `Book ${index}`));

const applying = ({ jobs, catalogue, settings }, apply) =>
  catalogueTarget({ jobs, catalogue: withMethods(catalogue, { apply }) }, settings);

/** Runs an importer that dies at its first call of one step, before or after that step has taken effect. */
async function crashAt(importer, step, moment) {
  const { jobs, queue, catalogue, settings } = importer;
  const stop = new AbortController();
  const dying = (object) =>
    withMethods(object, {
      [step]: async (...args) => {
        if (moment === 'after') await object[step](...args);
        stop.abort();
        throw new Error('killed');
      },
    });
  const adapters = {
    jobs: withMethods(jobs, { ledger: dying(jobs.ledger) }),
    queue: withMethods(queue, {
      consume: (...args) => queue.consume(...args).then((consumer) => consumer && dying(consumer)),
    }),
    target: catalogueTarget({ jobs, catalogue: dying(catalogue) }, settings),
  };
  await importer.run(adapters, { signal: stop.signal });
  expect(stop.signal.aborted).toBe(true);
}

test.each(
  ['plan', 'apply', 'commit', 'acknowledge', 'endPart'].flatMap((step) => [
    ['before', step],
    ['after', step],
  ]),
)('after a crash just %s %s, each record is created once', async (moment, step) => {
  const importer = await embedded({ CHUNK_SIZE: '2' });
  const job = await importer.enqueue(books(5));
  await crashAt(importer, step, moment);
  await importer.run();

  expect(await importer.jobs.get(job.id)).toMatchObject({ state: 'DONE', counts: { read: 5, created: 5 } });
  expect((await importer.outcomes(job)).map(({ id }) => id)).toEqual(['0', '1', '2', '3', '4']);
  expect(await importer.held()).toHaveLength(5);
  expect(await importer.queue.depth(queueOf(job, 'UPSERT'))).toBeUndefined();
});

test.each(['plan', 'apply', 'commit'])('an undo goes on after a crash just after %s', async (step) => {
  const importer = await embedded({ CHUNK_SIZE: '2' });
  const job = await importer.enqueue(books(5));
  await importer.run();
  const undo = await requestUndo(importer.jobs, await importer.jobs.get(job.id));
  await crashAt(importer, step, 'after');
  await importer.run();
  expect([await importer.statuses(undo), await importer.held()]).toEqual([Array(5).fill('deleted'), []]);
});

test('a complete delivery goes on with its deletions after a crash, and spares what a later prio job has made', async () => {
  const importer = await embedded({ CHUNK_SIZE: '2' });
  await importer.load(books(20));
  const job = await importer.enqueue(books(16), { complete: true });
  await crashAt(importer, 'apply', 'after');
  await importer.enqueue(books(1, 'prio'), { priority: 'prio' });
  await importer.run();
  expect(await importer.jobs.get(job.id)).toMatchObject({
    state: 'DONE',
    counts: { read: 20, skipped: 16, deleted: 4 },
  });
  expect(await importer.held()).toHaveLength(17);
});

test('a plan in doubt is settled before a prio job of the same source touches its records', async () => {
  const importer = await embedded();
  const bulk = await importer.enqueue([marc('1', 'Edda')]);
  await crashAt(importer, 'apply', 'before');
  const prio = await importer.enqueue([marc('1', 'Edda, annotated')], { priority: 'prio' });
  await importer.run();

  expect([await importer.statuses(bulk), await importer.statuses(prio)]).toEqual([['created'], ['updated']]);
  expect(await importer.held()).toEqual([expect.stringContaining('annotated')]);
});

test("a dry run leaves another job's plan in doubt as it is", async () => {
  const importer = await embedded();
  await importer.enqueue(books(1));
  await crashAt(importer, 'apply', 'before');
  const preview = await importer.enqueue(books(1), { dryRun: true });
  await importer.run({}, { only: ({ id }) => id === preview.id });
  expect([await importer.statuses(preview), await importer.held()]).toEqual([['created'], []]);
});

test('a chunk is bounded by the records that it replaces too', async () => {
  const importer = await embedded();
  await importer.load(books(120).map(({ id }) => marc(id, 'x'.repeat(90_000))));
  const job = await importer.enqueue(books(120), { operation: 'DELETE', allow: ['conflicts'] });
  await crashAt(importer, 'commit', 'after');
  expect((await importer.jobs.get(job.id)).counts.read).toBeLessThanOrEqual(100);
  await importer.run();
  expect([await importer.statuses(job), await importer.held()]).toEqual([Array(120).fill('deleted'), []]);
});

test('a message that stands in the queue twice has one outcome', async () => {
  const importer = await embedded({ CHUNK_SIZE: '4' });
  const job = await importer.enqueue(books(3));
  await importer.queue.send(queueOf(job, 'UPSERT'), job.messages);
  await importer.run();
  expect(await importer.statuses(job)).toEqual(['created', 'created', 'created']);
});

test.each(['vendor', 'another'])('a prio job of source %s goes ahead of a bulk job between chunks', async (source) => {
  const importer = await embedded({ CHUNK_SIZE: '2' });
  const bulk = await importer.enqueue(books(6));
  let prio;
  const apply = async (...args) => {
    prio ??= await importer.enqueue(books(1, 'prio'), { priority: 'prio', source });
    return importer.catalogue.apply(...args);
  };
  await importer.run({ target: applying(importer, apply) });

  const changes = await collect(importer.jobs.feed.read({ after: 0 }));
  expect(changes.map(({ job }) => job)).toEqual([bulk, bulk, prio, bulk, bulk, bulk, bulk].map(({ id }) => id));
});

test("three importers load a source's jobs in the order that they came", async () => {
  const importer = await embedded({ CHUNK_SIZE: '2' });
  const first = await importer.enqueue(books(9));
  const second = await importer.enqueue(books(9), { operation: 'DELETE' });
  await Promise.all([importer.run(), importer.run(), importer.run()]);
  expect(await importer.statuses(first)).toEqual(Array(9).fill('created'));
  expect(await importer.statuses(second)).toEqual(Array(9).fill('deleted'));
});

test('an abort commits the chunk in flight, and skips the rest with the reason', async () => {
  const importer = await embedded({ CHUNK_SIZE: '2' });
  const job = await importer.enqueue(books(5));
  const apply = async (...args) => {
    await importer.jobs.update(job.id, abort);
    return importer.catalogue.apply(...args);
  };
  await importer.run({ target: applying(importer, apply) });

  expect(await importer.jobs.get(job.id)).toMatchObject({
    state: 'ABORT',
    counts: { read: 5, created: 2, skipped: 3 },
  });
  expect((await importer.outcomes(job)).at(-1).reason).toBe('the job was aborted');
  expect(await importer.held()).toHaveLength(2);
});

test('a record that the store refuses is rejected alone, and kept for mending', async () => {
  const importer = await embedded();
  const job = await importer.enqueue(books(3));
  const apply = async () => [{ index: 1, reason: 'a bad literal' }];
  await importer.run({ target: applying(importer, apply) });

  expect(await importer.outcomes(job)).toMatchObject([
    { status: 'created' },
    { status: 'rejected', reason: 'a bad literal' },
    { status: 'created' },
  ]);
  expect(readdirSync(join(importer.settings.ACCESSION_DATA, 'rejects'))).toEqual([
    `a-${job.id.slice(0, 8)}-rejects.mrc`,
  ]);
});

test('a job whose messages are lost is never DONE', async () => {
  const importer = await embedded({ MESSAGE_WAIT_TIME: '20' });
  const job = await importer.enqueue(books(3));
  await importer.queue.remove(queueOf(job, 'UPSERT'));
  await importer.run();
  expect(await importer.jobs.get(job.id)).toMatchObject({
    state: 'ERROR',
    error: { message: expect.stringContaining('3 of its 3') },
  });
});

test('an importer leaves alone the jobs for another target', async () => {
  const importer = await embedded();
  const job = await importer.enqueue(books(1), { target: 'record-load-api', operation: 'CREATE' });
  await importer.run();
  expect((await importer.jobs.get(job.id)).state).toBe('IN_QUEUE');
});

test('no chunk is started in the offline period', async () => {
  const importer = await embedded({ OFFLINE_PERIOD: `${new Date().getHours()},2` });
  const job = await importer.enqueue(books(1));
  await importer.run({}, { signal: AbortSignal.timeout(200) });
  expect((await importer.jobs.get(job.id)).state).toBe('IN_QUEUE');
});

test('the log says when the offline period begins and ends', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-03-02T23:10') });
  onTestFinished(() => void vi.useRealTimers());
  const importer = await embedded({ OFFLINE_PERIOD: '23,1.5' });
  await importer.enqueue(books(1));
  const lines = [];
  const write = (line) => {
    lines.push(JSON.parse(line).msg);
    vi.setSystemTime(new Date('2026-03-03T00:30'));
  };
  await importer.run({ log: createLogger('test', { level: 'info', output: { write } }) });
  expect(lines).toEqual([
    'OFFLINE_PERIOD has begun: no chunk is started until 00:30',
    'OFFLINE_PERIOD has ended: loading goes on',
    'a part has ended',
  ]);
});

test.each([
  ['11,1', '10:59', false],
  ['11,1', '11:00', true],
  ['11,1', '11:59', true],
  ['11,1', '12:00', false],
  ['23,2', '00:59', true],
  ['23,2', '01:00', false],
  ['0,0', '00:00', false],
])('OFFLINE_PERIOD %s at %s: %s', (period, time, expected) => {
  vi.setSystemTime(new Date(`2026-03-02T${time}`));
  onTestFinished(() => void vi.useRealTimers());
  expect(new OfflineWatch(offlinePeriod.parse(period), silentLogger).isOn()).toBe(expected);
});
