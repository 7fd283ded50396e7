import { type Database, openStore } from '@accession/disk';
import type { Job } from '../model/job.ts';
import type { JobFilter, JobStore, Leases, Ledger } from '../store.ts';
import { FORMAT } from './format.ts';
import { JobTable } from './job-table.ts';
import { SqliteLeases } from './sqlite-leases.ts';
import { SqliteLedger } from './sqlite-ledger.ts';

export class SqliteJobStore implements JobStore {
  readonly ledger: Ledger;
  readonly leases: Leases;
  readonly #database: Database;
  readonly #jobs: JobTable;

  static async open(path: string): Promise<SqliteJobStore> {
    return new SqliteJobStore(await openStore(path, FORMAT));
  }

  private constructor(database: Database) {
    this.#database = database;
    this.#jobs = new JobTable(database);
    this.ledger = new SqliteLedger(database, this.#jobs);
    this.leases = new SqliteLeases(database);
  }

  async add(job: Job): Promise<void> {
    this.#jobs.add(job);
  }

  async get(id: string): Promise<Job | undefined> {
    return this.#jobs.find(id);
  }

  async list(filter: JobFilter = {}): Promise<Job[]> {
    return this.#jobs.list(filter);
  }

  async update(id: string, transition: (job: Job) => Job): Promise<Job> {
    return this.#database.transaction(() => this.#jobs.update(id, transition));
  }

  async close(): Promise<void> {
    this.#database.close();
  }
}
