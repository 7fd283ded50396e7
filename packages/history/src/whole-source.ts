import { randomUUID } from 'node:crypto';
import { CATALOGUE, type Job, type JobStore, makeReady, newJob, type Origin, type Task } from '@accession/jobs';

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
