import { dataFolder } from '@accession/disk';
import { type JobStore, Lease } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { StashSettings } from './settings.ts';
import type { Buckets, Stash } from './stash.ts';

export interface StashAdapters extends Buckets {
  /** A stasher that reads Lagotto may have none. It then takes no lease. */
  readonly jobs: JobStore | undefined;
  readonly log: Logger;
}

export interface StashOptions {
  /** Ends the run with the signal's reason. The next run takes up what is left. */
  readonly signal: AbortSignal;
}

const LEASE_NAME = 'stasher';

/** Does the work once no other process is stashing. */
export async function inTurn<T>(
  { jobs, archive, query, log }: StashAdapters,
  settings: StashSettings,
  { signal }: StashOptions,
  work: (stash: Stash) => Promise<T>,
): Promise<T> {
  const lease = jobs && (await Lease.waitFor(jobs.leases, LEASE_NAME, settings.LEASE_SECONDS, signal));
  const checkTurn = async (): Promise<void> => {
    signal.throwIfAborted();
    await lease?.renew();
  };
  const { scratch } = dataFolder(settings.ACCESSION_DATA);
  try {
    return await work({ archive, query, log, signal, scratch, now: new Date(), checkTurn });
  } finally {
    await lease?.release();
  }
}
