import { UsageError } from '@accession/config';
import { sourceKey } from '@accession/decisions';
import { type Guard, type JobStore, Lease, LeaseLost } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { Notices } from '@accession/notices';
import { messageOf } from '@accession/service';
import { readFetchStatus, writeFetchStatus } from '@accession/sources';
import { FetchedDeliveries } from '@accession/uploads';
import { FetchHistory, hashOfJson } from './fetch-history.ts';
import type { FetchedProfile, Fetching } from './fetching.ts';
import type { FetchSettings } from './settings.ts';
import { Staging } from './staging.ts';

export interface FetcherAdapters {
  readonly jobs: JobStore;
  readonly notices: Pick<Notices, 'tellTrouble' | 'endTrouble'>;
  readonly log: Logger;
}

export interface FetchRequest {
  readonly source: string;
  readonly profile: FetchedProfile;
  readonly signal: AbortSignal;
  /** Takes all that the vendor has, also what was taken before. */
  readonly again?: boolean | undefined;
  readonly allow?: readonly Guard[] | undefined;
  /** For a dry run: the deliveries go here and not into the inbox, and nothing is remembered. */
  readonly trial?: FetchedDeliveries | undefined;
  readonly onProgress?: Fetching['onProgress'];
}

export interface FetchResult {
  /** The ids of the deliveries that it made, also before a failure. */
  readonly delivered: readonly string[];
  /** The names of files that are still changing, or come after one that is. */
  readonly waiting: readonly string[];
  readonly failure?: string;
}

const MINUTE_MS = 60_000;
const LONGEST_WAIT_MS = 360 * MINUTE_MS;
/** Servers lock an account after a few wrong passwords. */
const WAIT_FOR_A_PERSON_MS = 60 * MINUTE_MS;
const MOST_MESSAGE = 600;

export function fetchingLease(source: string): string {
  return `fetching ${sourceKey(source)}`;
}

/**
 * Fetches what is new, after waiting for any other process that is fetching this source. A failed fetch is a result. It
 * throws only when it is stopped, or the job store fails.
 */
export async function fetchSource(
  adapters: FetcherAdapters,
  settings: FetchSettings,
  request: FetchRequest,
): Promise<FetchResult> {
  const { jobs, log } = adapters;
  const { source, profile, signal, trial, again = false, allow = [], onProgress = () => {} } = request;
  const lease = await Lease.waitFor(jobs.leases, fetchingLease(source), settings.LEASE_SECONDS, signal);
  try {
    const startedAt = new Date();
    const deliveries = trial ?? new FetchedDeliveries(settings.ACCESSION_DATA, source);
    const facts = trial ? { set: async (): Promise<void> => {} } : jobs.facts;
    const staging = new Staging({ deliveries, facts, lease, again, allow });
    const history = new FetchHistory(jobs.facts, source, profile.fetch, again);
    let result: FetchResult = { delivered: staging.delivered, waiting: [] };
    let needsPerson = false;
    try {
      result = {
        ...result,
        waiting: await fetchInto({ profile, settings, allow, history, staging, log, signal, onProgress }),
      };
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof LeaseLost) throw error;
      needsPerson = error instanceof UsageError;
      result = { ...result, failure: describeFailure(error, profile) };
    }
    if (!trial) await report(adapters, request, result, { startedAt, needsPerson });
    return result;
  } finally {
    await lease.release();
  }
}

async function fetchInto(fetching: Fetching): Promise<string[]> {
  const { url = '', oai } = fetching.profile.fetch;
  try {
    await fetching.staging.prepare();
    if (oai === undefined) return await (await import('./files/fetch-files.ts')).fetchFiles(url, fetching);
    await (await import('./harvest/fetch-harvest.ts')).fetchHarvest(oai, fetching);
    return [];
  } finally {
    await fetching.staging.dropDrafts();
  }
}

/** Makes one short line of the error. Node's own messages, like "socket hang up", get the server's name before them. */
function describeFailure(error: unknown, { fetch: { url, oai } }: FetchedProfile): string {
  const { hostname } = new URL(url ?? oai ?? '');
  const message = messageOf(error)
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .slice(0, MOST_MESSAGE)
    .toWellFormed();
  return error instanceof UsageError || message.includes(hostname) ? message : `${hostname}: ${message}`;
}

async function report(
  { jobs, notices }: FetcherAdapters,
  { source, profile }: FetchRequest,
  { failure, waiting, delivered }: FetchResult,
  { startedAt, needsPerson }: { readonly startedAt: Date; readonly needsPerson: boolean },
): Promise<void> {
  const before = await readFetchStatus(jobs.facts, source);
  const isIncomplete = failure !== undefined || waiting.length > 0;
  const incompleteInARow = isIncomplete ? (delivered.length > 0 ? 0 : (before?.incompleteInARow ?? 0)) + 1 : 0;
  const waitMs = Math.min(
    (needsPerson ? WAIT_FOR_A_PERSON_MS : MINUTE_MS) * 2 ** (incompleteInARow - 1),
    LONGEST_WAIT_MS,
  );
  await writeFetchStatus(jobs.facts, source, {
    since: before?.since ?? startedAt.toISOString(),
    triedAt: startedAt.toISOString(),
    failure,
    incompleteInARow,
    retryAt: isIncomplete ? new Date(Date.now() + waitMs).toISOString() : undefined,
    fetchKeysHash: hashOfJson(profile.fetch),
  });
  const subject = `fetch ${sourceKey(source)}`;
  if (failure === undefined) await notices.endTrouble(subject);
  else await notices.tellTrouble(subject, `the fetch of ${source} failed: ${failure}`);
}
