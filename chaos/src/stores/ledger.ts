import { readSettings } from '@accession/config';
import type { JobStore } from '@accession/jobs';
import { createLogger } from '@accession/logger';
import { jobStoreSettings, openJobStore } from '@accession/stores';
import type { Scene } from '../scene.ts';

const PATIENCE_MS = 60_000;

/** The ledger is what is under test, so it is read as the product reads it. It is not held open during faults. */
export async function withJobStore<T>({ data, stores }: Scene, read: (jobs: JobStore) => Promise<T>): Promise<T> {
  const settings = readSettings(jobStoreSettings, [{ ACCESSION_DATA: data }, stores.ledgerEnv]);
  const log = createLogger('chaos', { level: 'error' });
  const jobs = await openJobStore(settings, { log, signal: new AbortController().signal, patienceMs: PATIENCE_MS });
  return read(jobs).finally(() => jobs.close());
}
