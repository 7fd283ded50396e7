// MongoDB commits a chunk in two writes: its results, and then the job. The importer goes on meanwhile.
import { setTimeout as sleep } from 'node:timers/promises';
import { readSettings } from '@accession/config';
import { abort, queueOf } from '@accession/jobs';
import { silentLogger } from '@accession/logger';
import { eventually, hasServer, sharedServer, startRecordLoadApi } from '@accession/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { recordLoadSettings, recordLoadTarget } from '../src/index.ts';
import { embedded, marc, withMethods } from './embedded.ts';

const BOOKS = ['Edda', 'Beowulf', 'Kalevala', 'Mahabharata', 'Iliad', 'Shahnameh'].map((title, index) =>
  marc(String(index), title),
);
const cutOff = () => Promise.reject(new Error('cut off'));

describe.skipIf(!hasServer('mongodb'))('while a commit takes two writes', () => {
  /** A CREATE in three chunks. `spies` are the store's own methods, for a test to put a fault in. */
  async function setUp() {
    const [api, mongo] = await Promise.all([startRecordLoadApi(), sharedServer('mongodb')]);
    onTestFinished(() => api.close());
    const importer = await embedded({ MONGO_URI: mongo.url, MONGO_DATABASE: mongo.database });
    const job = await importer.enqueue(BOOKS, { target: 'record-load-api', operation: 'CREATE' });
    const { ledger } = importer.jobs;
    const { store, isUnchanged } = ledger.firstStep;
    const spies = {
      update: vi.fn(importer.jobs.update),
      plan: vi.fn((plan) => ledger.plan(plan)),
      withdraw: vi.fn((plan) => ledger.withdraw(plan)),
      store: vi.fn(store),
    };
    const { update, plan, withdraw } = spies;
    const firstStep = { store: spies.store, isUnchanged };
    const jobs = withMethods(importer.jobs, { update, ledger: withMethods(ledger, { plan, withdraw, firstStep }) });
    const target = recordLoadTarget({ ...readSettings(recordLoadSettings, [api.env]), CHUNK_SIZE: 2 }, silentLogger);
    const nextIsPlanned = () => eventually(() => plan.mock.calls.length >= 2);

    return {
      ...importer,
      api,
      job,
      spies,
      store,
      target,
      nextIsPlanned,
      run: (options, replaced) => importer.run({ jobs, target, ...replaced }, options),
      async expectEachCreatedOnce() {
        expect(await importer.statuses(job)).toEqual(BOOKS.map(() => 'created'));
        expect(await importer.jobs.get(job.id)).toMatchObject({ state: 'DONE', counts: { read: 6, created: 6 } });
        expect(api.loaded).toHaveLength(6);
      },
    };
  }

  test('no record is unknown if the importer dies before a result is stored, with the next chunk planned', async () => {
    const { spies, nextIsPlanned, run, expectEachCreatedOnce } = await setUp();
    spies.store.mockImplementationOnce(() => nextIsPlanned().then(cutOff));
    spies.withdraw.mockImplementationOnce(cutOff);
    await run();
    await expectEachCreatedOnce();
  });

  test('nor if the next importer dies too, just after it has stored that result', async () => {
    const { spies, store, nextIsPlanned, run, expectEachCreatedOnce } = await setUp();
    spies.store
      .mockImplementationOnce(() => nextIsPlanned().then(cutOff))
      .mockImplementationOnce((plan, result) => store(plan, result).then(cutOff));
    spies.withdraw.mockImplementationOnce(cutOff);
    await run();
    await expectEachCreatedOnce();
  });

  test('nor if a result is stored, and only the answer is lost', async () => {
    const { spies, store, nextIsPlanned, run, expectEachCreatedOnce } = await setUp();
    spies.store.mockImplementationOnce((plan, result) => store(plan, result).then(nextIsPlanned).then(cutOff));
    await run();
    await expectEachCreatedOnce();
  });

  test.each([
    ['is not made', false],
    ['is made, but its answer is lost', true],
  ])("each result counts once if the job's write %s", async (_, isMade) => {
    const { jobs, spies, run, expectEachCreatedOnce } = await setUp();
    // The first write is the claim.
    spies.update.mockImplementationOnce(jobs.update).mockImplementationOnce(async (id, transition) => {
      if (isMade) await jobs.update(id, transition);
      return cutOff();
    });
    await run();
    await expectEachCreatedOnce();
  });

  test('a result shows while the next chunk is still being loaded', async () => {
    const { job, target, run, statuses, expectEachCreatedOnce } = await setUp();
    const load = async (loading) => {
      await eventually(async () => (await statuses(job)).length === 2 * loading.plan.chunk);
      return target.load(loading);
    };
    await run({}, { target: { ...target, load } });
    await expectEachCreatedOnce();
  });

  test.each([
    ['another process', (jobs, { id }) => jobs.update(id, abort)],
    ['the same process', (_, { id }, own) => own.update(id, abort)],
  ])('an abort by %s during a load keeps the next chunk from being loaded', async (_, abortJob) => {
    const { api, job, jobs, settings, target, run, statuses } = await setUp();
    const other = await embedded({ MONGO_URI: settings.MONGO_URI, MONGO_DATABASE: settings.MONGO_DATABASE });
    const load = async (loading) => {
      if (loading.plan.chunk === 0) await abortJob(other.jobs, job, jobs);
      return target.load(loading);
    };
    await run({}, { target: { ...target, load } });
    expect(await statuses(job)).toEqual(['created', 'created', 'skipped', 'skipped', 'skipped', 'skipped']);
    expect(api.loaded).toHaveLength(2);
  });

  test('so does an abort while the loader is slow to clear its files, and the result shows meanwhile', async () => {
    const { api, job, jobs, target, run, statuses } = await setUp();
    const clearSlowly = async () => {
      await eventually(async () => (await statuses(job)).length >= 2);
      await sleep(300);
      await jobs.update(job.id, abort);
    };
    const load = (loading) => {
      if (loading.plan.chunk === 0) loading.onceStored(clearSlowly);
      return target.load(loading);
    };
    await run({}, { target: { ...target, load } });
    expect(await statuses(job)).toEqual(['created', 'created', 'skipped', 'skipped', 'skipped', 'skipped']);
    expect(api.loaded).toHaveLength(2);
  });

  test('a stop commits what is stored, and leaves the planned chunk to the next importer', async () => {
    const { api, job, spies, store, nextIsPlanned, run, statuses, expectEachCreatedOnce } = await setUp();
    const stop = new AbortController();
    spies.store.mockImplementationOnce(async (plan, result) => {
      await nextIsPlanned();
      stop.abort();
      await store(plan, result);
    });
    await run({ signal: stop.signal });
    expect([await statuses(job), api.loaded.length]).toEqual([['created', 'created'], 2]);
    await run();
    await expectEachCreatedOnce();
  });

  test('a message that comes again is known', async () => {
    const { job, queue, run, expectEachCreatedOnce } = await setUp();
    const [first, second, ...rest] = job.messages;
    await queue.remove(queueOf(job, 'CREATE'));
    await queue.declare(queueOf(job, 'CREATE'));
    await queue.send(queueOf(job, 'CREATE'), [first, second, second, ...rest]);
    await run();
    await expectEachCreatedOnce();
  });
});
