import { changeCount, isFinished, isForCatalogue, type Job, makeReady, newJob, undoneBy } from '@accession/jobs';

/** Completes "the job cannot be undone: …". */
export function whyNotUndoable(job: Job): string | undefined {
  if (!isForCatalogue(job))
    return `${job.target} does not give the versions that it replaces, and cannot remove a record`;
  if (job.dryRun) return 'it was a dry run, and changed nothing';
  if (!isFinished(job)) return `it is not finished; let it end${job.state === 'ABORT' ? '' : ', or abort it'} first`;
  if (changeCount(job) === 0) return 'it changed nothing';
  return job.pruned ? 'the versions that it replaced have been pruned' : undefined;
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
  return makeReady(newJob(task, { kind: 'undo', job: job.id }, { ...identity, key: undoKey(job) }), changeCount(job));
}

export function undoKey({ id }: Job): string {
  return `undo ${id}`;
}

/** Whether one of the later jobs has taken back any of its changes, and has not been undone in turn. */
export function isUndone(job: Job, later: readonly Job[]): boolean {
  return later.some(
    (undo) => undoneBy(undo) === job.id && (changeCount(undo) > 0 || !isFinished(undo)) && !isUndone(undo, later),
  );
}
