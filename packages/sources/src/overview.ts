import { sourceMeant } from '@accession/decisions';
import { type Job, type JobStore, nameOf, shortId } from '@accession/jobs';
import { deliveryProblemsOf, lastDeliveryOf } from './delivery-problems.ts';
import { nextFetch, readFetchStatus } from './fetch-status.ts';
import { readProfile, SourceWaits, sourcesWithProfiles } from './read.ts';
import { whySourceWaits } from './waiting.ts';

export interface LastDelivery extends Pick<Job, 'state'> {
  readonly job: string;
  readonly name: string;
  readonly at: string;
}

export interface SourceOverview {
  readonly name: string;
  readonly title: string | null;
  /** How many of its records the catalogue holds. */
  readonly records: number;
  readonly lastDelivery: LastDelivery | null;
  readonly lastFetch: { readonly at: string; readonly error: string | null } | null;
  /** When `serve` or the fetcher is to fetch it. */
  readonly nextFetch: string | null;
  /** A sentence for each thing that someone should see to. */
  readonly problems: readonly string[];
}

/** Neither store exists before the first delivery. */
interface Stores {
  readonly jobs?: JobStore | undefined;
  readonly catalogue?: { count(filter: { source: string }): Promise<number> } | undefined;
}

/** Every source that has had a job or has a profile, by name. A wrong profile is among its source's problems. */
export async function overviewOfSources(stores: Stores, data: string, now = new Date()): Promise<SourceOverview[]> {
  const overviews: SourceOverview[] = [];
  for (const name of await namesOfSources(stores.jobs, data))
    overviews.push(await overviewOfSource(stores, data, name, now));
  return overviews;
}

export async function namesOfSources(jobs: JobStore | undefined, data: string): Promise<string[]> {
  const names = [...((await jobs?.sources()) ?? [])];
  for (const spelt of await sourcesWithProfiles(data).catch(unlessWaiting([]))) {
    const name = sourceMeant(spelt, names);
    if (!names.includes(name)) names.push(name);
  }
  return names.sort(new Intl.Collator('en').compare);
}

export async function overviewOfSource(
  { jobs, catalogue }: Stores,
  data: string,
  name: string,
  now = new Date(),
): Promise<SourceOverview> {
  const profile = await readProfile(data, name).catch(unlessWaiting(undefined));
  const waits = await whySourceWaits(jobs, data, name);
  const last = jobs && (await lastDeliveryOf(jobs, name));
  const deliveries = jobs && profile && (await deliveryProblemsOf(jobs, name, profile, now));
  const status = jobs && (await readFetchStatus(jobs.facts, name));
  const next = profile?.fetch && nextFetch(profile.fetch, status ?? { since: now.toISOString() });
  const problems = [
    waits && `its deliveries wait: ${waits}`,
    last?.error && `its last delivery failed (job ${shortId(last.id)}): ${last.error.message}`,
    deliveries?.failedFetch,
    deliveries?.silence,
  ];
  return {
    name,
    title: profile?.title ?? null,
    records: (await catalogue?.count({ source: name })) ?? 0,
    lastDelivery: last ? { job: last.id, name: nameOf(last), at: last.createdAt, state: last.state } : null,
    lastFetch: status?.triedAt ? { at: status.triedAt, error: status.failure ?? null } : null,
    nextFetch: next?.toISOString() ?? null,
    problems: problems.filter((problem) => typeof problem === 'string'),
  };
}

function unlessWaiting<T>(instead: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof SourceWaits) return instead;
    throw error;
  };
}
