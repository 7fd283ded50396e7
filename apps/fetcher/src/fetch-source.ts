import { UsageError } from '@accession/config';
import { sourceKey } from '@accession/decisions';
import { type Guard, type JobStore, Lease, LeaseLost } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { Notices } from '@accession/notices';
import { messageOf } from '@accession/service';
import { readFetchStatus, writeFetchStatus } from '@accession/sources';
import { FetchedDeliveries } from '@accession/uploads';
import type { FetchedProfile, Fetching } from './fetching.ts';
import { Memory, shortHash } from './memory.ts';
import type { FetchSettings } from './settings.ts';
import { Workplace } from './workplace.ts';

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

/** Fetches what is new, once no other process is at it. Only the signal and faults of the job store throw. */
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
    const workplace = new Workplace({ deliveries, facts, lease, again, allow });
    const memory = new Memory(jobs.facts, source, profile.fetch, again);
    let result: FetchResult = { delivered: workplace.delivered, waiting: [] };
    let needsPerson = false;
    try {
      result = {
        ...result,
        waiting: await fetchInto({ profile, settings, allow, memory, workplace, log, signal, onProgress }),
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
    await fetching.workplace.prepare();
    if (oai === undefined) return await (await import('./files/fetch-files.ts')).fetchFiles(url, fetching);
    await (await import('./fetch-harvest.ts')).fetchHarvest(oai, fetching);
    return [];
  } finally {
    await fetching.workplace.dropDrafts();
  }
}

/** A server's words become one short line. Node's own, like "socket hang up", get the server's name. */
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
  const isSetback = failure !== undefined || waiting.length > 0;
  const setbacks = isSetback ? (delivered.length > 0 ? 0 : (before?.setbacks ?? 0)) + 1 : 0;
  const waitMs = Math.min((needsPerson ? WAIT_FOR_A_PERSON_MS : MINUTE_MS) * 2 ** (setbacks - 1), LONGEST_WAIT_MS);
  await writeFetchStatus(jobs.facts, source, {
    since: before?.since ?? startedAt.toISOString(),
    triedAt: startedAt.toISOString(),
    failure,
    setbacks,
    retryAt: isSetback ? new Date(Date.now() + waitMs).toISOString() : undefined,
    keys: shortHash(profile.fetch),
  });
  const subject = `fetch ${sourceKey(source)}`;
  if (failure === undefined) await notices.endTrouble(subject);
  else await notices.tellTrouble(subject, `the fetch of ${source} failed: ${failure}`);
}
