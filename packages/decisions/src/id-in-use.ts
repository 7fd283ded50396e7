/* Held records are found by keys that were made from the fields of `id`. Under another `id`, each would be doubled. */
import { effectCount, isFinished, type Job, requestOf, undoneBy } from '@accession/jobs';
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
  const since = real.slice(real.findLastIndex(leftAllKeysRight) + 1);
  // An undo puts back the keys that its records had, so those of a job from before may be of the other id.
  const undoesEarlier = (job: Job): boolean =>
    job.origin.kind === 'undo' && !since.some(({ id }) => id === undoneBy(job));
  return since
    .filter((job) => isUnderOtherId(job) || undoesEarlier(job))
    .some((job) => (effectCount(job) > 0 || !isFinished(job)) && howUndone(job, laterThan(job)) !== 'wholly');
}
