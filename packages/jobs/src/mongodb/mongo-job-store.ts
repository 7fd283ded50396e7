import type { Opening } from '@accession/service';
import type { JobStore } from '../store.ts';
import { Connection } from './connection.ts';
import { JobCollections } from './job-collections.ts';
import { LoadLogs } from './load-logs.ts';
import { MongoLeases } from './mongo-leases.ts';
import { MongoLedger } from './mongo-ledger.ts';

export async function openMongoJobStore(uri: string, database: string, opening: Opening): Promise<JobStore> {
  const connection = await Connection.open(uri, database, opening);
  const jobs = new JobCollections(connection);
  const logs = new LoadLogs(connection);
  const ledger = new MongoLedger(connection, jobs, logs);
  await Promise.all([jobs.makeIndexes(), ledger.reader.makeIndexes()]);
  return {
    ledger,
    leases: new MongoLeases(connection),
    add: (job) => jobs.add(job),
    get: async (id) => (await jobs.find(id))?.job,
    list: (filter = {}) => jobs.list(filter),
    update: (id, transition) => jobs.update(id, transition),
    close: () => logs.tryFlush().then(() => connection.close()),
  };
}
