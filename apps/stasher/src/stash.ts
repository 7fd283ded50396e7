import { dataFolder } from '@accession/disk';
import { type JobStore, Lease } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { Opening } from '@accession/service';
import { openStorage, type Storage } from '@accession/storage';
import type { StashSettings } from './settings.ts';

const LEASE_NAME = 'stasher';

export interface Buckets {
  readonly archive: Storage;
  readonly query: Storage;
}

export interface StashAdapters extends Buckets {
  /** A stasher that reads Lagotto may have no job store. It then takes no lease. */
  readonly jobs: JobStore | undefined;
  readonly log: Logger;
}

export interface StashOptions {
  /** Ends the run with the signal's reason. The next run takes up what is left. */
  readonly signal: AbortSignal;
}

/** What every step of one run works with. */
export interface Stash extends Buckets {
  readonly log: Logger;
  readonly signal: AbortSignal;
  /** A folder for what is too large for memory. */
  readonly scratch: string;
  /** When the run began. */
  readonly now: Date;
  /** Throws if the run was stopped, or another process has taken the lease. Call it before a marker is written. */
  checkLease(): Promise<void>;
}

export async function openBuckets(
  settings: StashSettings,
  opening: Opening,
): Promise<Buckets & { close(): Promise<void> }> {
  const folders = dataFolder(settings.ACCESSION_DATA);
  const archive = await openStorage({ bucket: settings.ARCHIVE_S3_BUCKET, folder: folders.archive }, settings, opening);
  const query = await openStorage({ bucket: settings.QUERY_S3_BUCKET, folder: folders.query }, settings, opening);
  return { archive, query, close: () => archive.close().then(() => query.close()) };
}

/** Waits until no other process is stashing, and then does the work. */
export async function underLease<T>(
  { jobs, archive, query, log }: StashAdapters,
  settings: StashSettings,
  { signal }: StashOptions,
  work: (stash: Stash) => Promise<T>,
): Promise<T> {
  const lease = jobs && (await Lease.waitFor(jobs.leases, LEASE_NAME, settings.LEASE_SECONDS, signal));
  const checkLease = async (): Promise<void> => {
    signal.throwIfAborted();
    await lease?.renew();
  };
  const { scratch } = dataFolder(settings.ACCESSION_DATA);
  try {
    return await work({ archive, query, log, signal, scratch, now: new Date(), checkLease });
  } finally {
    await lease?.release();
  }
}
