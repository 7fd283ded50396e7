import { randomUUID } from 'node:crypto';
import { UsageError } from '@accession/config';
import { undoKey, undoOf, whyNotUndoable } from '@accession/decisions';
import { type Job, type JobStore, shortId } from '@accession/jobs';

/** Adds a ready job that takes back this one's changes, unless an unfinished one is there to be resumed. */
export async function requestUndo(jobs: JobStore, job: Job): Promise<Job> {
  const obstacle = whyNotUndoable(job);
  if (obstacle) throw new UsageError(`job ${shortId(job.id)} cannot be undone: ${obstacle}`);
  const [unfinished] = await jobs.list({ key: undoKey(job), unfinished: true });
  return unfinished ?? jobs.add(undoOf(job, { id: randomUUID(), createdAt: new Date().toISOString() }));
}
