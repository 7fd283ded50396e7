import { sourceMeant } from '@accession/decisions';
import type { JobStore } from '@accession/jobs';
import {
  type MonthTotal,
  namesOfSources,
  overviewOfSource,
  problemsOfSource,
  profileUnlessWrong,
  type SourceOverview,
  type SourceProblem,
  SourceWaits,
  totalsByMonth,
} from '@accession/sources';
import type { OpenedProfile } from '@accession/sources/editing';
import type { Dashboard } from '../dashboard.ts';
import { Refusal } from '../refusal.ts';

export interface SourceView extends SourceOverview {
  readonly months: readonly MonthTotal[];
  /** The profile, or a sentence that says why it cannot be edited here. */
  readonly profile: OpenedProfile | string;
  /** It has records in a catalogue, or has had. */
  readonly isLoaded: boolean;
}

export interface KnownSource {
  readonly name: string;
  /** Its profile says that each delivery holds all of its records. */
  readonly isComplete: boolean;
}

export async function knownSources(jobs: JobStore, data: string): Promise<KnownSource[]> {
  const sources: KnownSource[] = [];
  for (const name of await namesOfSources(jobs, data)) {
    sources.push({ name, isComplete: (await profileUnlessWrong(data, name))?.complete === true });
  }
  return sources;
}

/** The problems that no job shows. A failed delivery is left out, since it stands in the list of jobs. */
export async function sourceProblems(jobs: JobStore, data: string): Promise<SourceProblem[]> {
  const problems: SourceProblem[] = [];
  for (const name of await namesOfSources(jobs, data)) problems.push(...(await problemsOfSource(jobs, data, name)));
  return problems.filter(({ kind }) => kind !== 'failedDelivery');
}

export async function findSource({ jobs, settings }: Dashboard, name = ''): Promise<string> {
  const names = await namesOfSources(jobs, settings.ACCESSION_DATA);
  const source = sourceMeant(name, names);
  if (!names.includes(source)) throw new Refusal(404, `there is no source "${name}"`);
  return source;
}

export async function viewOfSource(dashboard: Dashboard, source: string): Promise<SourceView> {
  const { jobs, settings } = dashboard;
  const catalogue = await dashboard.catalogue?.();
  const months = totalsByMonth(await jobs.list({ source }));
  const { openProfile } = await import('@accession/sources/editing');
  const profile = await openProfile(settings.ACCESSION_DATA, source).catch((error) => {
    if (error instanceof SourceWaits) return error.message;
    throw error;
  });
  const overview = await overviewOfSource({ jobs, catalogue }, settings.ACCESSION_DATA, source);
  return { ...overview, months, profile, isLoaded: catalogue !== undefined && months.length > 0 };
}
