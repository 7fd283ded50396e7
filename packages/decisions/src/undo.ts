import { effectCount, isFinished, isForCatalogue, type Job, makeReady, newJob, undoneBy } from '@accession/jobs';
import { decidesAllRecords } from './order.ts';

/** Completes "the job cannot be undone: …". */
export function whyNotUndoable(job: Job): string | undefined {
  if (!isForCatalogue(job))
    return `${job.target} does not give the versions that it replaces, and cannot remove a record`;
  if (job.dryRun) return 'it was a dry run, and changed nothing';
  if (!isFinished(job)) return `it is not finished; let it end${job.state === 'ABORT' ? '' : ', or abort it'} first`;
  if (effectCount(job) === 0 && !hasConfirmedRecords(job)) return 'it changed nothing';
  return job.pruned ? 'the versions that it replaced have been pruned' : undefined;
}

/** Such a delivery stands in the way of undoing an earlier job, until it is undone itself. */
function hasConfirmedRecords(job: Job): boolean {
  return job.origin.kind === 'delivery' && (job.counts.skipped > 0 || decidesAllRecords(job));
}

/** A ready job that takes back this one's changes. */
export function undoOf(job: Job, identity: Pick<Job, 'id' | 'createdAt'>): Job {
  const task = {
    source: job.source,
    target: job.target,
    priority: 'bulk',
    operation: 'UPSERT',
    dryRun: false,
  } as const;
  return makeReady(newJob(task, { kind: 'undo', job: job.id }, { ...identity, key: undoKey(job) }), effectCount(job));
}

export function undoKey({ id }: Job): string {
  return `undo ${id}`;
}

/**
 * How far the later jobs of its source have taken it back. An undo that was aborted, or that left conflicts, has done so
 * partly, and another undo can go on from there.
 */
export function howUndone(job: Job, later: readonly Job[]): 'not' | 'partly' | 'wholly' {
  const undos = later.filter((other) => undoneBy(other) === job.id);
  if (effectCount(job) === 0) return undos.some(({ state }) => state === 'DONE') ? 'wholly' : 'not';
  const inForce = undos.filter((undo) => howUndone(undo, later) !== 'wholly');
  if (!inForce.some((undo) => effectCount(undo) > 0 || !isFinished(undo))) return 'not';
  const last = undos.findLast((undo) => undo.state === 'DONE' && undo.counts.rejected === 0);
  const isRedone = (other: Job): boolean =>
    other.number > (last?.number ?? 0) &&
    undos.some(({ id }) => undoneBy(other) === id) &&
    howUndone(other, later) !== 'wholly';
  return last && !later.some((other) => effectCount(other) > 0 && isRedone(other)) ? 'wholly' : 'partly';
}
