import { abort, failQueueing, Lease, makeReady, PAIRING_LEASE, queueingLease, queueOf } from '@accession/jobs';
import { eventually } from '@accession/testing';
import { expect, test, vi } from 'vitest';
import { aJob } from '../../../packages/jobs/test/fixtures.ts';
import { embedded, marc, rdf } from './embedded.ts';

const PRIO = { priority: 'prio' };

/** A job that an extractor is still reading. */
async function beingRead({ jobs }, request = {}, origin = {}) {
  const job = await jobs.add(aJob(request, { key: 'slow', ...origin }));
  return { job, reader: await Lease.take(jobs.leases, queueingLease('slow'), 60) };
}

/** Resolves when the importer has looked at its jobs a few times. */
async function afterSomeLooks({ jobs }) {
  const list = vi.spyOn(jobs, 'list');
  await eventually(() => list.mock.calls.length > 10);
}

test('a bulk job waits for an earlier one of its source that is still being read, and other sources go on', async () => {
  const importer = await embedded();
  const { job, reader } = await beingRead(importer);
  const later = await importer.enqueue([marc('1', 'Edda')]);
  const other = await importer.enqueue([marc('1', 'Edda')], { source: 'other' });
  const running = importer.run();
  await eventually(async () => (await importer.jobs.get(other.id)).state === 'DONE');
  await afterSomeLooks(importer);
  expect((await importer.jobs.get(later.id)).state).toBe('IN_QUEUE');

  await importer.jobs.update(job.id, (stored) => makeReady(stored, 0));
  await reader.release();
  await running;
  expect((await importer.jobs.list()).map(({ state }) => state)).toEqual(['DONE', 'DONE', 'DONE']);
});

test('a dry run holds up nothing, and waits for nothing', async () => {
  const importer = await embedded();
  await beingRead(importer, { dryRun: true });
  expect(await importer.load([marc('1', 'Edda')])).toMatchObject([{ status: 'created' }]);
  await importer.jobs.add(aJob());
  expect(await importer.load([marc('2', 'Edda')], { dryRun: true })).toMatchObject([{ status: 'created' }]);
});

test('a job whose reader has died fails once a later one waits, and its messages go', async () => {
  const importer = await embedded();
  const { job, reader } = await beingRead(importer);
  await importer.queue.declare(queueOf(job, 'UPSERT'));
  await reader.release();
  await importer.load([marc('1', 'Edda')], { source: 'other' });
  expect((await importer.jobs.get(job.id)).state).toBe('QUEUEING');

  expect(await importer.load([marc('1', 'Edda')])).toMatchObject([{ status: 'created' }]);
  expect(await importer.jobs.get(job.id)).toMatchObject({
    state: 'ERROR',
    error: { message: expect.stringContaining('broke off') },
  });
  expect(await importer.queue.depth(queueOf(job, 'UPSERT'))).toBeUndefined();
});

test.each([
  ['taken over', (stored) => failQueueing(stored, { status: 422, message: 'cut short' })],
  ['aborted', abort],
])('an inbox job whose reader has died is waited for until it is %s', async (_, transition) => {
  const importer = await embedded();
  const { job, reader } = await beingRead(importer, {}, { inboxPath: 'vendor/a.zip' });
  await reader.release();
  const later = await importer.enqueue([marc('1', 'Edda')]);
  const running = importer.run();
  await afterSomeLooks(importer);
  expect((await importer.jobs.list()).map(({ state }) => state)).toEqual(['QUEUEING', 'IN_QUEUE']);
  await importer.jobs.update(job.id, transition);
  await running;
  expect(await importer.statuses(later)).toEqual(['created']);
});

test('a bulk job skips each record on which a later prio job has had the last word', async () => {
  const importer = await embedded();
  await importer.load(['changed', 'deleted', 'confirmed', 'refused'].map((id) => marc(id, 'Edda')));
  const ids = ['changed', 'deleted', 'confirmed', 'made', 'never wanted', 'refused', 'untouched'];
  const bulk = await importer.enqueue(ids.map((id) => marc(id, 'Edda, older')));
  const prio = await importer.enqueue(
    [
      marc('changed', 'Edda, newer'),
      marc('deleted', 'Edda', { status: 'd' }),
      marc('confirmed', 'Edda'),
      marc('made', 'Edda, newer'),
      marc('never wanted', 'Edda', { status: 'd' }),
      marc('refused', 'Another work'),
    ],
    PRIO,
  );
  await importer.run();

  expect(await importer.statuses(prio)).toEqual(['updated', 'deleted', 'skipped', 'created', 'skipped', 'rejected']);
  expect(await importer.statuses(bulk)).toEqual([...Array(5).fill('skipped'), 'updated', 'created']);
  expect((await importer.outcomes(bulk))[0].reason).toContain(`superseded by job ${prio.id.slice(0, 8)}`);
  expect((await importer.held()).map((text) => text.match(/Edda(, \w+)?/)[0])).toEqual([
    'Edda, newer',
    'Edda',
    'Edda, newer',
    'Edda, older',
    'Edda, older',
  ]);
});

test('a complete prio delivery supersedes all that an earlier job has still to load', async () => {
  const importer = await embedded();
  const bulk = await importer.enqueue([marc('1', 'Edda'), marc('2', 'Beowulf')]);
  await importer.load([marc('3', 'Kalevala')], { ...PRIO, complete: true });
  expect([await importer.statuses(bulk), await importer.held()]).toEqual([
    ['skipped', 'skipped'],
    [expect.stringContaining('Kalevala')],
  ]);
});

test('a prio dry run, and an earlier prio job, supersede nothing', async () => {
  const importer = await embedded();
  await importer.enqueue([marc('1', 'Edda')], PRIO);
  const bulk = await importer.enqueue([marc('1', 'Edda, newer'), marc('2', 'Beowulf')]);
  await importer.load([marc('2', 'Beowulf')], { ...PRIO, dryRun: true });
  expect(await importer.statuses(bulk)).toEqual(['updated', 'created']);
});

test.each([
  ['merged', {}, 'updated', ['1835', '1910', 'Twain']],
  ['replaced', { replace: true }, 'skipped', ['1910']],
])(
  'after a prio job that %s an RDF record, an earlier job leaves what loading in order would',
  async (_, request, status, values) => {
    const importer = await embedded();
    const bulk = await importer.enqueue([
      rdf('a', [
        ['name', 'Twain'],
        ['born', '1835'],
        ['died', '1901'],
      ]),
    ]);
    await importer.load([rdf('a', [['died', '1910']])], { ...PRIO, ...request });
    expect(await importer.statuses(bulk)).toEqual([status]);
    expect((await importer.held())[0].match(/(?<=")\w+/g)).toEqual(values);
  },
);

test('a later job that was aborted keeps no record from a complete delivery', async () => {
  const importer = await embedded();
  const books = Array.from({ length: 20 }, (_, n) => marc(`c${n}`, 'Edda'));
  await importer.load(books);
  const complete = await importer.enqueue(books.slice(1), { complete: true });
  const later = await importer.enqueue(books.slice(0, 1));
  await importer.jobs.update(later.id, abort);
  await importer.run({}, { only: ({ id }) => id === later.id });
  await importer.run();
  expect((await importer.jobs.get(complete.id)).counts.deleted).toBe(1);
});

test('no source begins to load while the catalogue is being rebuilt', async () => {
  const importer = await embedded();
  const rebuilding = await Lease.take(importer.jobs.leases, PAIRING_LEASE, 60);
  const job = await importer.enqueue([marc('1', 'Edda')]);
  const running = importer.run();
  await afterSomeLooks(importer);
  expect(await importer.held()).toEqual([]);
  await rebuilding.release();
  await running;
  expect(await importer.statuses(job)).toEqual(['created']);
});
