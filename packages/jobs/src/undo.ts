import { randomUUID } from 'node:crypto';
import { UsageError } from '@accession/config';
import type { Job } from './model/job.ts';
import { CHANGES } from './model/outcome.ts';
import { isFinished, makeReady, newJob } from './model/transitions.ts';
import type { JobStore } from './store.ts';
import { shortId } from './summary.ts';

/** Completes "the job cannot be undone: …". */
export function whyNotUndoable(job: Job): string | undefined {
  if (job.target !== 'catalogue')
    return 'record-load-api does not give the versions that it replaces, and cannot remove a record';
  if (job.dryRun) return 'it was a dry run, and changed nothing';
  if (!isFinished(job)) return `it is not finished; let it end${job.state === 'ABORT' ? '' : ', or abort it'} first`;
  if (changeCount(job) === 0) return 'it changed nothing';
  return job.pruned ? 'the versions that it replaced have been pruned' : undefined;
}

/** Adds a ready job that takes back this one's changes, unless an unfinished one is there to be resumed. */
export async function requestUndo(jobs: JobStore, job: Job): Promise<Job> {
  const obstacle = whyNotUndoable(job);
  if (obstacle) throw new UsageError(`job ${shortId(job.id)} cannot be undone: ${obstacle}`);
  const [unfinished] = await jobs.list({ key: undoKey(job), unfinished: true });
  if (unfinished) return unfinished;

  const flags = { replace: false, complete: false, force: false, dryRun: false };
  const blank = newJob(
    { source: job.source, target: job.target, priority: 'bulk', operation: 'UPSERT', ...flags },
    { id: randomUUID(), key: undoKey(job), delivery: null, createdAt: new Date().toISOString() },
  );
  const undo = makeReady({ ...blank, undoes: job.id }, changeCount(job), {
    entries: blank.entries,
    splitterReport: [],
  });
  await jobs.add(undo);
  return undo;
}

/** Whether its delivery, handed in again, is a repeat. */
export async function isLoaded(jobs: JobStore, job: Job): Promise<boolean> {
  if (job.dryRun || !isFinished(job)) return false;
  // Aleph would make a second record of each that a failed or aborted job did create.
  const wouldDouble = job.target === 'record-load-api' && job.operation === 'CREATE';
  if (wouldDouble && job.counts.created + job.counts.unknown > 0) return true;
  return job.state === 'DONE' && !(await isUndone(jobs, job));
}

/** Whether an undo has taken back any of its changes, and has not been undone in turn. */
export async function isUndone(jobs: JobStore, job: Job): Promise<boolean> {
  for (const undo of await jobs.list({ key: undoKey(job) })) {
    const counts = changeCount(undo) > 0 || !isFinished(undo);
    if (counts && !(await isUndone(jobs, undo))) return true;
  }
  return false;
}

function undoKey({ id }: Job): string {
  return `undo ${id}`;
}

function changeCount({ counts }: Job): number {
  return CHANGES.reduce((sum, status) => sum + counts[status], 0);
}
