/* Held records are found by keys that were made from the fields of `id`. Under another `id`, each would be doubled. */
import { effectCount, isFinished, type Job, requestOf } from '@accession/jobs';
import { keepsOrder } from './order.ts';
import { howUndone } from './undo.ts';

/** Whether a source's records must be reapplied before anything is loaded under this `id`. `jobs` are all of that source. */
export function needsNewKeys(id: readonly string[] | undefined, jobs: readonly Job[]): boolean {
  const idOf = (job: Job): string => requestOf(job).profile?.id?.join() ?? '';
  const wanted = id?.join() ?? '';
  const real = jobs.filter(keepsOrder);
  const isUnderOtherId = (job: Job): boolean =>
    ['delivery', 'reapply'].includes(job.origin.kind) && idOf(job) !== wanted;
  if (!real.some(isUnderOtherId)) return false;
  const laterThan = (job: Job): Job[] => real.filter(({ number }) => number > job.number);
  const leftAllKeysRight = (job: Job): boolean =>
    job.state === 'DONE' &&
    (job.origin.kind === 'removal' || (job.origin.kind === 'reapply' && idOf(job) === wanted)) &&
    howUndone(job, laterThan(job)) === 'not';
  return real
    .slice(real.findLastIndex(leftAllKeysRight) + 1)
    .filter(isUnderOtherId)
    .some((job) => (effectCount(job) > 0 || !isFinished(job)) && howUndone(job, laterThan(job)) !== 'wholly');
}
