import { sourceMeant } from '@accession/decisions';
import type { JobStore } from '@accession/jobs';
import { lapsesOf, readProfile, sourcesWithProfiles, whySourceWaits } from '@accession/sources';

export interface SourceProblem {
  readonly source: string;
  readonly kind: 'waiting' | 'failedFetch' | 'silence';
  readonly problem: string;
}

export async function sourceProblems(jobs: JobStore, data: string): Promise<SourceProblem[]> {
  const problems: SourceProblem[] = [];
  const names = await sourcesWithProfiles(data);
  const known = names.length > 0 ? await jobs.sources() : [];
  for (const source of names.map((name) => sourceMeant(name, known))) {
    const reason = await whySourceWaits(jobs, data, source);
    if (reason) problems.push({ source, kind: 'waiting', problem: `its deliveries wait: ${reason}` });
    const profile = reason ? undefined : await readProfile(data, source);
    const lapses = profile && (await lapsesOf(jobs, source, profile));
    for (const kind of ['failedFetch', 'silence'] as const) {
      if (lapses?.[kind]) problems.push({ source, kind, problem: lapses[kind] });
    }
  }
  return problems;
}
