import { sourceMeant } from '@accession/decisions';
import {
  type MonthTotal,
  namesOfSources,
  overviewOfSource,
  type SourceOverview,
  SourceWaits,
  totalsByMonth,
} from '@accession/sources';
import type { OpenedProfile } from '@accession/sources/editing';
import type { Dashboard } from '../dashboard.ts';
import { Refusal } from '../refusal.ts';

export interface SourceView extends SourceOverview {
  readonly months: readonly MonthTotal[];
  /** Or why it cannot be edited here. */
  readonly profile: OpenedProfile | string;
  /** It has records in a catalogue, or has had. */
  readonly isLoaded: boolean;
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
