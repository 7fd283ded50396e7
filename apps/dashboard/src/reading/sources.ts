import { sourceMeant } from '@accession/decisions';
import type { JobStore } from '@accession/jobs';
import { deliveryProblemsOf, readProfile, SourceWaits, sourcesWithProfiles, whySourceWaits } from '@accession/sources';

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
    const deliveries = profile && (await deliveryProblemsOf(jobs, source, profile));
    for (const kind of ['failedFetch', 'silence'] as const) {
      if (deliveries?.[kind]) problems.push({ source, kind, problem: deliveries[kind] });
    }
  }
  return problems;
}

export interface KnownSource {
  readonly name: string;
  /** Its profile says that each delivery is all that it holds. */
  readonly isComplete: boolean;
}

/** Those that have had a job, and those that have a profile. */
export async function knownSources(jobs: JobStore, data: string): Promise<KnownSource[]> {
  const loaded = await jobs.sources();
  const profiled = new Set((await sourcesWithProfiles(data)).map((name) => sourceMeant(name, loaded)));
  const sources: KnownSource[] = [];
  for (const name of new Set([...loaded, ...profiled])) {
    const profile = profiled.has(name) ? await readProfile(data, name).catch(unlessWaiting) : undefined;
    sources.push({ name, isComplete: profile?.complete === true });
  }
  return sources.sort((a, b) => a.name.localeCompare(b.name));
}

function unlessWaiting(error: unknown): undefined {
  if (!(error instanceof SourceWaits)) throw error;
}
