import { doublingJob, type Handed, keepsOrder, repeatedJob, wouldDouble } from '@accession/decisions';
import { GIVEN_UP, isFinished, isQueueing, type Job, type JobStore, laterJobs, noteRepeat } from '@accession/jobs';

export interface Queued {
  readonly job: Job;
  /** The delivery was loaded before, by this job, and nothing was queued now. */
  readonly repeat: boolean;
  /** It is a repeat although other jobs have changed its source since. */
  readonly sourceHasChanged?: boolean;
}

/** Whether the same delivery, handed in again, goes on with this job. Behind a later bulk job, it needs a job of its own. */
export async function goesOnWith(jobs: JobStore, job: Job): Promise<boolean> {
  if (isFinished(job)) return false;
  const isInLine = (other: Job): boolean => keepsOrder(other) && other.priority === 'bulk';
  return isQueueing(job) || !keepsOrder(job) || !(await laterJobs(jobs, job)).some(isInLine);
}

/** The job that answers for a delivery in place of a new one. `latest` is the last that had the same bytes and options. */
export async function earlierJob(jobs: JobStore, handed: Handed, latest: Job | undefined): Promise<Queued | undefined> {
  const { source, target, dryRun } = handed.request;
  const doubling = wouldDouble(handed.request) ? doublingJob(handed, await jobs.list({ target })) : undefined;
  if (doubling && !isFinished(doubling) && !dryRun) return { job: doubling, repeat: false };
  const repeated = doubling ? { job: doubling } : repeatedJob(handed, await jobs.list({ source, target }));
  if (repeated && !dryRun) await noteRepeat(jobs, repeated.job, handed.name);
  if (repeated) return { ...repeated, repeat: true };
  // Its file is still in the inbox, and would break every extractor that starts.
  const isGivenUp = latest?.error?.status === GIVEN_UP && latest.total === 0;
  return isGivenUp && !handed.byCommand ? { job: latest, repeat: false } : undefined;
}
