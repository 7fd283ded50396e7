import type { Facts } from '@accession/jobs';
import {
  AllProfiles,
  type FetchStatus,
  nextFetch,
  type Profile,
  type ProfileReading,
  readAllFetchStatuses,
  readFetchStatus,
  SourceWaits,
  writeFetchStatus,
} from '@accession/sources';
import { hashOfJson } from './fetch-history.ts';
import { type FetchedProfile, isFetched } from './fetching.ts';

export interface DueTime {
  readonly source: string;
  readonly dueAt: number;
}

/** When each source is to be fetched. It works a time out again only if the source's profile or status has changed. */
export class DueTimes {
  readonly #facts: Facts;
  readonly #profiles: AllProfiles;
  readonly #known = new WeakMap<ProfileReading, DueTime & { readonly status: string }>();
  #statuses = '';

  constructor(facts: Facts, data: string) {
    this.#facts = facts;
    this.#profiles = new AllProfiles(data);
  }

  async read(): Promise<DueTime[]> {
    const statuses = JSON.stringify(await readAllFetchStatuses(this.#facts));
    const dueTimes: DueTime[] = [];
    for (const reading of await this.#profiles.read()) {
      const { source, profile } = reading;
      // A wrong profile holds up only its own source. `sources` and the dashboard tell of it.
      if (profile instanceof SourceWaits || !isScheduled(profile)) continue;
      let known = this.#known.get(reading);
      if (!known || statuses !== this.#statuses) {
        const status = await statusOf(this.#facts, source);
        const text = JSON.stringify(status);
        if (known?.status !== text) known = { source, status: text, dueAt: dueUnder(status, profile) };
        this.#known.set(reading, known);
      }
      dueTimes.push(known);
    }
    this.#statuses = statuses;
    return dueTimes;
  }
}

export function isScheduled(profile: Profile | undefined): profile is FetchedProfile {
  return isFetched(profile) && profile.fetch.every !== undefined;
}

export async function dueTime(facts: Facts, source: string, profile: FetchedProfile): Promise<number> {
  return dueUnder(await statusOf(facts, source), profile);
}

async function statusOf(facts: Facts, source: string): Promise<FetchStatus> {
  const stored = await readFetchStatus(facts, source);
  const status = stored ?? { since: new Date().toISOString() };
  if (!stored) await writeFetchStatus(facts, source, status);
  return status;
}

function dueUnder(status: FetchStatus, { fetch }: FetchedProfile): number {
  const mayBeMended = status.failure !== undefined && status.fetchKeysHash !== hashOfJson(fetch);
  return mayBeMended ? 0 : (nextFetch(fetch, status)?.getTime() ?? Number.POSITIVE_INFINITY);
}
