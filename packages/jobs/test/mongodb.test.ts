import { collect, eventually, hasServer, startServer } from '@accession/testing';
import { BSON, MinKey, MongoClient } from 'mongodb';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { commitChunk } from '../src/index.ts';
import { jobStoreContract } from './contract.ts';
import { addLoaded, addReady, aRow, claim, open } from './fixtures.ts';

describe.skipIf(!hasServer('mongodb'))('MongoDB', () => {
  let server;
  let client;
  beforeAll(async () => {
    // The server then refuses every query that has no index.
    server = await startServer('mongodb', { args: ['--setParameter', 'notablescan=1'] });
    client = new MongoClient(server.url);
  });
  afterAll(async () => {
    await client.close();
    await server.stop();
  });

  // Emptying one database is much quicker than making the indexes of a new one.
  const place = async () => {
    for (const collection of await client.db('jobs').collections())
      await collection.deleteMany({ _id: { $gte: new MinKey() } });
    return { MONGO_URI: server.url, MONGO_DATABASE: 'jobs' };
  };
  const openWithDatabase = async () => {
    const settings = await place();
    return { settings, store: await open(settings), database: client.db(settings.MONGO_DATABASE) };
  };

  jobStoreContract(place);

  test('a database of a newer format is refused by name', async () => {
    const { settings, database } = await openWithDatabase();
    await database.collection('accession').updateOne({ _id: 'format' }, { $set: { version: 99 } });
    await expect(open(settings)).rejects.toThrow(`database ${settings.MONGO_DATABASE} has format version 99`);
  });

  test('outcomes outlive their job', async () => {
    const { store, database } = await openWithDatabase();
    const { id } = await addLoaded(store, [[aRow(1)]]);
    await database.collection('bulk').deleteOne({ correlationId: id });
    expect(await collect(store.ledger.outcomes(id))).toEqual([aRow(1)]);
  });

  test('a reader that has passed over an uncommitted chunk gives none of the later ones', async () => {
    const { store } = await openWithDatabase();
    const { id } = await addReady(store, 2);
    const { turn } = await claim(store, id, 'a');
    const plans = [0, 1].map((chunk) => ({ ...turn, chunk, rows: [aRow(chunk + 1)] }));
    const storeResult = async (plan) => {
      await store.ledger.plan(plan);
      await store.ledger.firstStep.store(plan, plan);
    };
    await storeResult(plans[0]);
    const other = await addLoaded(store, [[aRow(1)]]);
    await storeResult(plans[1]);

    const seen = [];
    for await (const change of store.ledger.changes(new Date(0), new Date(Date.now() + 1000))) {
      seen.push(change.job);
      if (change.job === other.id)
        await store.update(id, (job) => plans.reduce((job, plan) => commitChunk(job, plan, plan.rows), job));
    }
    expect(seen).toEqual([other.id]);
    expect(await collect(store.ledger.outcomes(id))).toHaveLength(2);
  });

  test('results written just before a crash are unseen, and the next holder only commits them', async () => {
    const { store, database } = await openWithDatabase();
    const { id } = await addReady(store, 1);
    const plan = { ...(await claim(store, id, 'a')).turn, rows: [aRow(1)] };
    await store.ledger.plan(plan);
    const before = await database.collection('bulk').findOne({ correlationId: id });
    const rows = [aRow(1, 'created', { id: '000001001' })];
    await store.ledger.commit(plan, { rows });
    await database.collection('bulk').replaceOne({ correlationId: id }, before);

    expect(await collect(store.ledger.outcomes(id))).toEqual([]);
    expect((await claim(store, id, 'b')).inDoubt.result).toEqual({ rows });
  });

  describe("the loader's reports", () => {
    const commitReported = async (store, count, reported = count) => {
      const { id } = await addReady(store, count);
      const { turn } = await claim(store, id, 'a');
      for (let chunk = 0; chunk < count; chunk++) {
        const plan = { ...turn, chunk, rows: [aRow(chunk + 1)] };
        await store.ledger.plan(plan);
        const loader = chunk < reported ? { report: { processId: chunk } } : undefined;
        await store.ledger.commit(plan, { rows: plan.rows, loader });
      }
      return id;
    };
    const logged = async (database) => {
      const items = await database
        .collection('logs')
        .find({ _id: { $gte: '' } })
        .toArray();
      return items.map(({ processId }) => processId).sort((a, b) => a - b);
    };
    const upTo = (count) => [...Array(count).keys()];

    test('reach the logs while the job waits', async () => {
      const { store, database } = await openWithDatabase();
      await commitReported(store, 1);
      await eventually(async () => (await logged(database)).length > 0);
      expect(await logged(database)).toEqual([0]);
    });

    test('reach them before a chunk with no report is committed', async () => {
      const { store, database } = await openWithDatabase();
      await commitReported(store, 3, 2);
      expect(await logged(database)).toEqual([0, 1]);
    });

    test('that a crash kept from the logs are put there by the next holder, once each', async () => {
      const { store, settings, database } = await openWithDatabase();
      const id = await commitReported(store, 25);
      await store.close();
      await database.collection('logs').deleteMany({ _id: { $gte: '' }, processId: { $gte: 6 } });
      await claim(await open(settings), id, 'b');
      expect(await logged(database)).toEqual(upTo(25));
    });

    test('stand once in the logs when both holders write them', async () => {
      const { store, settings, database } = await openWithDatabase();
      const id = await commitReported(store, 3);
      await claim(await open(settings), id, 'b');
      const { turn } = await claim(store, id, 'c');
      expect((await store.ledger.endPart(turn)).state).toBe('DONE');
      expect(await logged(database)).toEqual(upTo(3));
    });
  });

  test('20,000 rejections of 1 KiB are all in the ledger, and the job says that its own list stops short', async () => {
    const { store, database } = await openWithDatabase();
    const reason = 'x'.repeat(1024);
    const chunks = Array.from({ length: 20 }, (_, chunk) =>
      Array.from({ length: 1000 }, (_, index) => aRow(chunk * 1000 + index + 1, 'rejected', { reason })),
    );
    const { id } = await addLoaded(store, chunks, { target: 'record-load-api', operation: 'CREATE' });
    await store.ledger.endPart({ job: id, part: 'CREATE', chunk: 20, holder: 'importer' });

    const document = await database.collection('bulk').findOne({ correlationId: id });
    expect(document).toMatchObject({ queueItemState: 'DONE', recordsTruncated: true });
    expect(document.records.length).toBeGreaterThan(5000);
    expect(BSON.calculateObjectSize(document)).toBeLessThan(14 << 20);
    expect(await collect(store.ledger.outcomes(id))).toHaveLength(20_000);
  });
});
