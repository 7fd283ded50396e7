import { openStore } from '@accession/disk';
import type { JobStore } from '../store.ts';
import { FORMAT } from './format.ts';
import { JobTable } from './job-table.ts';
import { SqliteFacts } from './sqlite-facts.ts';
import { SqliteFeed } from './sqlite-feed.ts';
import { SqliteLeases } from './sqlite-leases.ts';
import { SqliteLedger } from './sqlite-ledger.ts';
import { SqliteReceipts } from './sqlite-receipts.ts';
import { SqliteUnedited } from './sqlite-unedited.ts';

export async function openSqliteJobStore(path: string): Promise<JobStore> {
  const database = await openStore(path, FORMAT);
  const jobs = new JobTable(database);
  const facts = new SqliteFacts(database);
  const unedited = new SqliteUnedited(database);
  return {
    identity: (await facts.get<string>('identity')) ?? '',
    location: path,
    ledger: new SqliteLedger(database, jobs, unedited),
    unedited,
    feed: new SqliteFeed(database),
    receipts: new SqliteReceipts(database),
    leases: new SqliteLeases(database),
    facts,
    add: async (job) => jobs.add(job),
    get: async (id) => jobs.find(id),
    list: async (filter = {}) => jobs.list(filter),
    sources: async () => jobs.sources(),
    update: async (id, transition) => database.transaction(() => jobs.update(id, transition)),
    close: async () => database.close(),
  };
}
