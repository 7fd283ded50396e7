import { sourceMeant } from '@accession/decisions';
import { type Job, type JobStore, nameOf, shortId } from '@accession/jobs';
import { deliveryProblemsOf, lastDeliveryOf } from './delivery-problems.ts';
import { nextFetch, readFetchStatus } from './fetch-status.ts';
import type { Profile } from './profile-file.ts';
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

export interface SourceProblem {
  readonly source: string;
  readonly kind: 'waiting' | 'failedDelivery' | 'failedFetch' | 'silence';
  readonly problem: string;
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
  const profile = await profileUnlessWrong(data, name);
  const last = jobs && (await lastDeliveryOf(jobs, name));
  const status = jobs && (await readFetchStatus(jobs.facts, name));
  const next = profile?.fetch && nextFetch(profile.fetch, status ?? { since: now.toISOString() });
  return {
    name,
    title: profile?.title ?? null,
    records: (await catalogue?.count({ source: name })) ?? 0,
    lastDelivery: last ? { job: last.id, name: nameOf(last), at: last.createdAt, state: last.state } : null,
    lastFetch: status?.triedAt ? { at: status.triedAt, error: status.failure ?? null } : null,
    nextFetch: next?.toISOString() ?? null,
    problems: (await problemsOfSource(jobs, data, name, now)).map(({ problem }) => problem),
  };
}

export async function problemsOfSource(
  jobs: JobStore | undefined,
  data: string,
  source: string,
  now = new Date(),
): Promise<SourceProblem[]> {
  const profile = await profileUnlessWrong(data, source);
  const waits = await whySourceWaits(jobs, data, source);
  const last = jobs && (await lastDeliveryOf(jobs, source));
  const deliveries = jobs && profile && (await deliveryProblemsOf(jobs, source, profile, now));
  const sentences: [SourceProblem['kind'], string | null | undefined][] = [
    ['waiting', waits && `its deliveries wait: ${waits}`],
    ['failedDelivery', last?.error && `its last delivery failed (job ${shortId(last.id)}): ${last.error.message}`],
    ['failedFetch', deliveries?.failedFetch],
    ['silence', deliveries?.silence],
  ];
  return sentences.flatMap(([kind, problem]) => (problem ? { source, kind, problem } : []));
}

export function profileUnlessWrong(data: string, source: string): Promise<Profile | undefined> {
  return readProfile(data, source).catch(unlessWaiting(undefined));
}

function unlessWaiting<T>(instead: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof SourceWaits) return instead;
    throw error;
  };
}
