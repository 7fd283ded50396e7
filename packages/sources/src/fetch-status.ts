import { sourceKey } from '@accession/decisions';
import type { Facts } from '@accession/jobs';
import { cronPattern, nextTick } from '@accession/service';
import type { FetchKeys } from './fetch.ts';

/** How a source's fetching is going. The fetcher keeps it in the job store. */
export interface FetchStatus {
  /** When the fetcher first met the source. */
  readonly since: string;
  /** When the last fetch that has ended began. */
  readonly triedAt?: string;
  readonly failure?: string | undefined;
  /** How many fetches in a row have failed, or have left a file waiting. */
  readonly incompleteInARow?: number;
  readonly retryAt?: string | undefined;
  /** The profile's `fetch` at that time, as a hash. */
  readonly fetchKeysHash?: string;
}

export function readFetchStatus(facts: Facts, source: string): Promise<FetchStatus | undefined> {
  return facts.get(`fetch status ${sourceKey(source)}`);
}

export function readAllFetchStatuses(facts: Facts): Promise<FetchStatus[]> {
  return facts.list('fetch status ');
}

export function writeFetchStatus(facts: Facts, source: string, status: FetchStatus): Promise<void> {
  return facts.set(`fetch status ${sourceKey(source)}`, status);
}

/** When the schedule wants the next fetch. That is in the past if nothing was running at the time. */
export function nextFetch({ every }: FetchKeys, status: FetchStatus): Date | undefined {
  const pattern = every === undefined ? undefined : cronPattern.parse(every);
  if (!pattern) return undefined;
  // The clock may have been put back since.
  const after = new Date(Math.min(Date.parse(status.triedAt ?? status.since), Date.now()));
  const [tick, retry] = [nextTick(pattern, after), status.retryAt ? new Date(status.retryAt) : undefined];
  return retry && (!tick || retry < tick) ? retry : tick;
}
