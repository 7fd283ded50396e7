/*
 * The jobs that have no delivery: an undo, a reapply and a removal. Their records come from the stores, so each is ready
 * for an importer as soon as it is added.
 */
import { randomUUID } from 'node:crypto';
import { UsageError } from '@accession/config';
import { undoKey, undoOf, whyNotUndoable } from '@accession/decisions';
import {
  CATALOGUE,
  type Job,
  type JobStore,
  makeReady,
  newJob,
  type Origin,
  shortId,
  type Task,
} from '@accession/jobs';

/** Adds a ready job that takes back this one's changes, unless an unfinished one is there to be resumed. */
export async function requestUndo(jobs: JobStore, job: Job): Promise<Job> {
  const obstacle = whyNotUndoable(job);
  if (obstacle) throw new UsageError(`job ${shortId(job.id)} cannot be undone: ${obstacle}`);
  const [unfinished] = await jobs.list({ key: undoKey(job), unfinished: true });
  return unfinished ?? jobs.add(undoOf(job, { id: randomUUID(), createdAt: new Date().toISOString() }));
}

type WholeSource = Extract<Origin, { kind: 'reapply' | 'removal' }>;

/** Adds a ready job that edits or deletes all that a source has, unless the same is there unfinished, to be resumed. */
export async function requestForWholeSource(
  jobs: JobStore,
  { source, dryRun }: Pick<Task, 'source' | 'dryRun'>,
  origin: WholeSource,
): Promise<Job> {
  const options = origin.kind === 'reapply' ? [origin.allow, origin.profile?.digest] : [];
  const key = JSON.stringify([origin.kind, source, dryRun, ...options]);
  const [unfinished] = await jobs.list({ key, unfinished: true, last: 1 });
  if (unfinished && unfinished.state !== 'ABORT') return unfinished;
  const operation = origin.kind === 'removal' ? 'DELETE' : 'UPSERT';
  const task = { source, target: CATALOGUE, priority: 'bulk', operation, dryRun } as const;
  // Its records are those that the source has when its turn comes, so none is counted on beforehand.
  return jobs.add(makeReady(newJob(task, origin, { id: randomUUID(), key, createdAt: new Date().toISOString() }), 0));
}
