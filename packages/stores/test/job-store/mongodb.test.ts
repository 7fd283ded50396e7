import { makeReady } from '@accession/jobs';
import { collect, hasServer, startServer } from '@accession/testing';
import { BSON, MinKey, MongoClient } from 'mongodb';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { jobStoreContract } from './contract.ts';
import { addLoaded, addReady, aJob, aRow, CONTENTS, claim, open } from './fixtures.ts';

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

  test("a commit whose second write is lost stands, and the next holder counts it and logs the loader's report", async () => {
    const { store, database } = await openWithDatabase();
    const { id } = await addReady(store, 1);
    const plan = { ...(await claim(store, id, 'a')).turn, rows: [aRow(1)] };
    await store.ledger.plan(plan);
    const before = await database.collection('bulk').findOne({ correlationId: id });
    const rows = [aRow(1, 'created', { id: '000001001' })];
    await store.ledger.commit(plan, { rows, report: { report: { processId: 7 } } });

    for (const isLogLost of [false, true]) {
      await database.collection('bulk').replaceOne({ correlationId: id }, before);
      if (isLogLost) await database.collection('logs').deleteMany({ _id: { $gte: '' } });
      expect(await claim(store, id, 'b')).toMatchObject({
        inDoubt: undefined,
        job: { counts: { read: 1, created: 1 } },
      });
      expect(
        await database
          .collection('logs')
          .find({ _id: { $gte: '' } })
          .toArray(),
      ).toMatchObject([{ processId: 7 }]);
    }
    expect([await collect(store.ledger.outcomes(id)), await store.feed.head()]).toEqual([rows, 1]);
  });

  test("a delivery's job tells Melinda's services what could not be read", async () => {
    const { store, database } = await openWithDatabase();
    const { id } = await store.add(aJob());
    const unreadable = { count: 2, first: [{ sequence: 4, reason: 'cut short' }] };
    await store.update(id, (job) => makeReady(job, 5, { ...CONTENTS, unreadable }));
    expect((await database.collection('bulk').findOne({ correlationId: id })).splitterReport).toEqual([
      { recordNumber: 3, sequenceNumber: 5, readerErrors: [{ sequenceNumber: 4, error: 'cut short' }] },
    ]);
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
