import { isFinished, isForCatalogue, type Job } from '@accession/jobs';
import { isUndone } from './undo.ts';

/** Whether the job's delivery, handed in again, is a repeat. `later` are the jobs of its source that came after it. */
export function isLoaded(job: Job, later: readonly Job[]): boolean {
  if (job.dryRun || !isFinished(job)) return false;
  // An outside system would make a second record of each that a failed or aborted job did create.
  const wouldDouble = !isForCatalogue(job) && job.operation === 'CREATE';
  if (wouldDouble && job.counts.created + job.counts.unknown > 0) return true;
  return job.state === 'DONE' && !isUndone(job, later);
}
