// MongoDB commits a chunk in two writes, and between them the importer reads and plans the next one.
import { setTimeout as sleep } from 'node:timers/promises';
import { readSettings } from '@accession/config';
import { abort, queueOf } from '@accession/jobs';
import { silentLogger } from '@accession/logger';
import { hasServer, sharedServer, startRecordLoadApi } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { recordLoadSettings, recordLoadTarget } from '../src/index.ts';
import { embedded, marc, withMethods } from './embedded.ts';

const BOOKS = ['Edda', 'Beowulf', 'Kalevala', 'Mahabharata'].map((title, index) => marc(String(index), title));

describe.skipIf(!hasServer('mongodb'))('between the two writes of a commit', () => {
  /** A CREATE in chunks of two. `between` runs once the first chunk's results are stored. */
  async function setUp(between) {
    const [api, mongo] = await Promise.all([startRecordLoadApi(), sharedServer('mongodb')]);
    onTestFinished(() => api.close());
    const importer = await embedded({ MONGO_URI: mongo.url, MONGO_DATABASE: mongo.database });
    const job = await importer.enqueue(BOOKS, { target: 'record-load-api', operation: 'CREATE' });
    const { ledger } = importer.jobs;
    const commit = async (plan, result, onStored) => {
      if (plan.chunk > 0 || plan.result) return ledger.commit(plan, result, onStored);
      const stopHalfway = () => {
        throw new Error('halfway');
      };
      await expect(ledger.commit(plan, result, stopHalfway)).rejects.toThrow('halfway');
      onStored();
      await sleep(200);
      await between?.(importer.jobs, job);
      return ledger.commit(plan, result);
    };
    const jobs = withMethods(importer.jobs, { ledger: withMethods(ledger, { commit }) });
    const target = recordLoadTarget({ ...readSettings(recordLoadSettings, [api.env]), CHUNK_SIZE: 2 }, silentLogger);
    return { ...importer, api, job, run: () => importer.run({ jobs, target }) };
  }

  test('a failure leaves no record unknown, though the next chunk was planned', async () => {
    const { api, job, run, statuses } = await setUp(() => Promise.reject(new Error('cut off')));
    await run();
    expect(await statuses(job)).toEqual(['created', 'created', 'created', 'created']);
    expect(api.loaded).toHaveLength(4);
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
