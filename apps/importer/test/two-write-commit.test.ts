// MongoDB commits a chunk in two writes, and meanwhile the importer acknowledges it, and reads and plans the next one.
import { setTimeout as sleep } from 'node:timers/promises';
import { readSettings } from '@accession/config';
import { abort, queueOf } from '@accession/jobs';
import { silentLogger } from '@accession/logger';
import { eventually, hasServer, sharedServer, startRecordLoadApi } from '@accession/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { recordLoadSettings, recordLoadTarget } from '../src/index.ts';
import { embedded, marc, withMethods } from './embedded.ts';

const BOOKS = ['Edda', 'Beowulf', 'Kalevala', 'Mahabharata'].map((title, index) => marc(String(index), title));

describe.skipIf(!hasServer('mongodb'))('during the two writes of a commit', () => {
  /** A CREATE in chunks of two. `between` runs once the first chunk's results are stored, and `after` once it is committed. */
  async function setUp(between, after) {
    const [api, mongo] = await Promise.all([startRecordLoadApi(), sharedServer('mongodb')]);
    onTestFinished(() => api.close());
    const importer = await embedded({ MONGO_URI: mongo.url, MONGO_DATABASE: mongo.database });
    const job = await importer.enqueue(BOOKS, { target: 'record-load-api', operation: 'CREATE' });
    const { ledger } = importer.jobs;
    const commitWholly = async (plan, result) => {
      const committed = await ledger.commit(plan, result);
      await after?.();
      return committed;
    };
    const commit = async (plan, result, onStored) => {
      if (plan.chunk > 0) return ledger.commit(plan, result, onStored);
      if (plan.result) return commitWholly(plan, result);
      const stopHalfway = () => {
        throw new Error('halfway');
      };
      await expect(ledger.commit(plan, result, stopHalfway)).rejects.toThrow('halfway');
      onStored();
      await sleep(200);
      await between?.(importer.jobs, job);
      return commitWholly(plan, result);
    };
    const withLedger = (methods) => withMethods(importer.jobs, { ledger: withMethods(ledger, { commit, ...methods }) });
    const target = recordLoadTarget({ ...readSettings(recordLoadSettings, [api.env]), CHUNK_SIZE: 2 }, silentLogger);
    const run = (methods, options) => importer.run({ jobs: withLedger(methods), target }, options);
    return { ...importer, api, job, run };
  }
  const cutOff = () => Promise.reject(new Error('cut off'));

  test.each([
    ['is not made', [cutOff]],
    ['is made, but its answer is lost', [undefined, cutOff]],
  ])('no record is unknown if the next chunk is planned and the second write %s', async (_, faults) => {
    const { api, job, run, statuses } = await setUp(...faults);
    await run();
    expect(await statuses(job)).toEqual(['created', 'created', 'created', 'created']);
    expect(api.loaded).toHaveLength(4);
  });

  test('nor if one importer dies before that write, and the next just after it', async () => {
    const { api, job, jobs, run, statuses } = await setUp(cutOff, cutOff);
    const withdraw = vi.fn((plan) => jobs.ledger.withdraw(plan)).mockImplementationOnce(cutOff);
    await run({ withdraw });
    expect(await statuses(job)).toEqual(['created', 'created', 'created', 'created']);
    expect(api.loaded).toHaveLength(4);
  });

  test('nor if it dies before the first write, when the messages are gone and the next chunk is planned', async () => {
    const { api, job, jobs, run, statuses } = await setUp();
    const { ledger } = jobs;
    const plan = vi.fn((plan) => ledger.plan(plan));
    const commit = vi
      .fn((...given) => ledger.commit(...given))
      .mockImplementationOnce(() => eventually(() => plan.mock.calls.length === 2).then(cutOff));
    const withdraw = vi.fn((plan) => ledger.withdraw(plan)).mockImplementationOnce(cutOff);
    await run({ plan, commit, withdraw });
    expect(await statuses(job)).toEqual(['created', 'created', 'created', 'created']);
    expect(api.loaded).toHaveLength(4);
  });

  test('a stop leaves the next chunk to the next importer', async () => {
    const stop = new AbortController();
    const { api, job, run, statuses } = await setUp(() => stop.abort());
    await run({}, { signal: stop.signal });
    expect([await statuses(job), api.loaded.length]).toEqual([['created', 'created'], 2]);
    await run();
    expect(await statuses(job)).toEqual(['created', 'created', 'created', 'created']);
  });

  test('an abort keeps the next chunk from being loaded', async () => {
    const { api, job, run, statuses } = await setUp((jobs, { id }) => jobs.update(id, abort));
    await run();
    expect(await statuses(job)).toEqual(['created', 'created', 'skipped', 'skipped']);
    expect(api.loaded).toHaveLength(2);
  });

  test('a message that comes again is known', async () => {
    const { api, job, queue, run, statuses } = await setUp();
    const [first, second, ...rest] = job.messages;
    await queue.remove(queueOf(job, 'CREATE'));
    await queue.declare(queueOf(job, 'CREATE'));
    await queue.send(queueOf(job, 'CREATE'), [first, second, second, ...rest]);
    await run();
    expect(await statuses(job)).toEqual(['created', 'created', 'created', 'created']);
    expect(api.loaded).toHaveLength(4);
  });
});
