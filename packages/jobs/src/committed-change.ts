import { recordIri } from '@accession/records';
import type { Job } from './model/job.ts';
import { isChange, type Outcome } from './model/outcome.ts';
import type { CommittedChange } from './store.ts';

/** The change that a committed outcome stands for, if it changed anything. */
export function committedChange(
  job: Pick<Job, 'id' | 'source' | 'dryRun'>,
  { sequence, status, format, id, doi }: Outcome,
  committedAt: string,
): CommittedChange | undefined {
  if (job.dryRun || !isChange(status) || format === null || id === null) return undefined;
  const iri = recordIri(job.source, { format, id });
  return { job: job.id, sequence, source: job.source, status, iri, ...(doi && { doi }), committedAt };
}
