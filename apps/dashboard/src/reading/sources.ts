import { sourceMeant } from '@accession/decisions';
import { sourcesWithProfiles, whySourceWaits } from '@accession/sources';
import type { Dashboard } from '../dashboard.ts';

export interface SourceProblem {
  readonly source: string;
  readonly problem: string;
}

export async function sourceProblems({ jobs, settings }: Dashboard): Promise<SourceProblem[]> {
  const problems: SourceProblem[] = [];
  const names = await sourcesWithProfiles(settings.ACCESSION_DATA);
  const known = names.length > 0 ? await jobs.sources() : [];
  for (const source of names.map((name) => sourceMeant(name, known))) {
    const reason = await whySourceWaits(jobs, settings.ACCESSION_DATA, source);
    if (reason) problems.push({ source, problem: `its deliveries wait: ${reason}` });
  }
  return problems;
}
