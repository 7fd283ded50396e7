import {
  effectCount,
  isFinished,
  type Job,
  type PredecessorLink,
  requestOf,
  type StoredProfile,
} from '@accession/jobs';
import { keepsOrder } from './order.ts';

/**
 * What has changed since a job, so that loading its records now might not do what its outcomes show. `jobs` are all
 * of its source and target, and `profile` is today's.
 */
export function changedSince(
  job: Job,
  jobs: readonly Job[],
  profile: StoredProfile | undefined,
): PredecessorLink['changed'] {
  // A dry run waits for no job, so an earlier one may have been loading while it looked.
  const isLater = (other: Job): boolean =>
    other.number > job.number || (job.dryRun && other.modifiedAt > job.createdAt);
  const others = jobs.filter((other) => keepsOrder(other) && other.id !== job.id);
  if (others.some((other) => !isFinished(other) || (isLater(other) && effectCount(other) > 0))) return 'source';
  return requestOf(job).profile?.digest === profile?.digest ? undefined : 'profile';
}
