import { counted } from '@accession/config';
import { sourceMeant } from '@accession/decisions';
import { type Job, type JobStore, nameOf, shortId } from '@accession/jobs';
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
  /** How many the catalogue holds. */
  readonly records: number;
  readonly lastDelivery: LastDelivery | null;
  /** A sentence for each thing that someone should see to. */
  readonly problems: readonly string[];
}

/** Neither is there before the first delivery. */
interface Stores {
  readonly jobs?: JobStore | undefined;
  readonly catalogue?: { count(filter: { source: string }): Promise<number> } | undefined;
}

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1000],
] as const;

/** Every source that has had a job or has a profile, by name. A wrong profile is among its source's problems. */
export async function overviewOfSources(stores: Stores, data: string, now = new Date()): Promise<SourceOverview[]> {
  const names = [...((await stores.jobs?.sources()) ?? [])];
  for (const spelt of await sourcesWithProfiles(data).catch(unlessWaiting([]))) {
    const name = sourceMeant(spelt, names);
    if (!names.includes(name)) names.push(name);
  }
  const overviews: SourceOverview[] = [];
  for (const name of names.sort(new Intl.Collator('en').compare)) {
    overviews.push(await overviewOf(stores, data, name, now));
  }
  return overviews;
}

async function overviewOf({ jobs, catalogue }: Stores, data: string, name: string, now: Date): Promise<SourceOverview> {
  const profile = await readProfile(data, name).catch(unlessWaiting(undefined));
  const waits = await whySourceWaits(jobs, data, name);
  // A repeat does not count, or a script that loads the same old file every night would hide the silence.
  const last = (await jobs?.list({ source: name }))?.findLast((job) => job.origin.kind === 'delivery' && !job.dryRun);
  const problems = [
    waits && `its deliveries wait: ${waits}`,
    last?.error && `its last delivery failed (job ${shortId(last.id)}): ${last.error.message}`,
    last && describeSilence(now.getTime() - Date.parse(last.createdAt), profile?.expect),
  ];
  return {
    name,
    title: profile?.title ?? null,
    records: (await catalogue?.count({ source: name })) ?? 0,
    lastDelivery: last ? { job: last.id, name: nameOf(last), at: last.createdAt, state: last.state } : null,
    problems: problems.filter((problem) => typeof problem === 'string'),
  };
}

function describeSilence(ms: number, expected: number | undefined): string | undefined {
  if (expected === undefined || ms <= expected) return undefined;
  const [unit, unitMs] = UNITS.find(([, unitMs]) => expected % unitMs === 0) ?? UNITS[3];
  const [silent, most] = [ms, expected].map((time) => counted(Math.floor(time / unitMs), unit));
  return `it has been silent for ${silent}, and its profile expects a delivery within ${most}`;
}

function unlessWaiting<T>(instead: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof SourceWaits) return instead;
    throw error;
  };
}
