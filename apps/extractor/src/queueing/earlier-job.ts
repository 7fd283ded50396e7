import { doublingJob, type HandedDelivery, keepsOrder, repeatedJob, wouldDouble } from '@accession/decisions';
import {
  effectCount,
  GIVEN_UP,
  isFinished,
  isQueueing,
  type Job,
  type JobStore,
  jobKey,
  laterJobs,
  noteRepeat,
} from '@accession/jobs';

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
export async function earlierJob(
  jobs: JobStore,
  handed: HandedDelivery,
  latest: Job | undefined,
): Promise<Queued | undefined> {
  const { target, dryRun } = handed.request;
  const doubling = wouldDouble(handed.request)
    ? doublingJob(handed, await jobs.list({ target, real: true }))
    : undefined;
  if (doubling && !isFinished(doubling) && !dryRun) return { job: doubling, repeat: false };
  const repeated = doubling ? { job: doubling } : repeatedJob(handed, await jobsBearingOn(jobs, handed));
  if (repeated && !dryRun) await noteRepeat(jobs, repeated.job, handed.name);
  if (repeated) return { ...repeated, repeat: true };
  // Its file is still in the inbox, and would break every extractor that starts.
  const isGivenUp = latest?.error?.status === GIVEN_UP && latest.total === 0;
  return isGivenUp && !handed.byCommand ? { job: latest, repeat: false } : undefined;
}

/**
 * Those of the source's jobs that decide whether a delivery is a repeat: the ones with its key, the undos, the last of
 * its name, and the last that changed anything. Reading all of them for each file would make a large folder slow.
 */
async function jobsBearingOn(jobs: JobStore, { request, sha256, name }: HandedDelivery): Promise<Job[]> {
  const same = await jobs.list({ key: jobKey({ ...request, dryRun: false }, sha256) });
  if (!same[0]) return [];
  const later = { source: request.source, target: request.target, real: true, after: same[0].number } as const;
  let latest: Job[] = [];
  for (let last = 1; ; last *= 8) {
    latest = await jobs.list({ ...later, last });
    if (latest.length < last || latest.some((job) => effectCount(job) > 0 || !isFinished(job))) break;
  }
  const undos = await jobs.list({ ...later, kind: 'undo' });
  const lastOfName = await jobs.list({ ...later, kind: 'delivery', name, last: 1 });
  const byId = new Map([...same, ...latest, ...undos, ...lastOfName].map((job) => [job.id, job]));
  return [...byId.values()].sort((a, b) => a.number - b.number);
}
