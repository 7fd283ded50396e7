import { sourcesWithProfiles, whySourceWaits } from '@accession/sources';
import type { Dashboard } from '../dashboard.ts';

export interface SourceProblem {
  readonly source: string;
  readonly problem: string;
}

export async function sourceProblems({ jobs, settings }: Dashboard): Promise<SourceProblem[]> {
  const problems: SourceProblem[] = [];
  for (const source of await sourcesWithProfiles(settings.ACCESSION_DATA)) {
    const reason = await whySourceWaits(jobs, settings.ACCESSION_DATA, source);
    if (reason) problems.push({ source, problem: `its deliveries wait: ${reason}` });
  }
  return problems;
}
