import { whyNotUndoable } from '@accession/decisions';
import { effectCount, isFinished, isRequest, type Job, type JobStore, listFollowers, undoneBy } from '@accession/jobs';
import { CurrentVersions } from './current-versions.ts';

export interface Pruned {
  /** The jobs whose versions were dropped now. */
  readonly jobs: readonly Job[];
  /** Those of them that could be undone until now. */
  readonly noLongerUndoable: readonly Job[];
  /** The jobs that keep their versions for now, since a follower has still to read them. */
  readonly stillNeeded: readonly Job[];
}

export interface PruneOptions {
  readonly before: Date;
  readonly scratch: string;
  readonly signal?: AbortSignal;
}

/**
 * Drops the versions that the ledger keeps for the jobs that ended before a moment. Each record's current version
 * stays, so that the catalogue can still be rebuilt, and goes in a later prune once it has been replaced.
 */
export async function prune(store: JobStore, { before, scratch, signal }: PruneOptions): Promise<Pruned> {
  const all = await store.list();
  const beingUndone = new Set(all.filter((job) => !isFinished(job)).map(undoneBy));
  const old = all.filter(
    (job) =>
      !isRequest(job) &&
      !job.pruned &&
      isFinished(job) &&
      !beingUndone.has(job.id) &&
      new Date(job.modifiedAt) < before,
  );
  const unread = await jobsNeededByFollowers(store);
  const jobs = old.filter(({ id }) => !unread.has(id));

  const current = await CurrentVersions.open(scratch);
  try {
    await current.read(store.feed, { after: 0 }, signal);
    for (const job of [...all.filter(({ pruned }) => pruned), ...jobs]) {
      signal?.throwIfAborted();
      // The job is marked as pruned first, so that no undo begins with half of its versions gone.
      if (!job.pruned) await store.update(job.id, (stored) => ({ ...stored, pruned: true }));
      if (effectCount(job) > 0) await store.ledger.dropVersions(job.id, (outcome) => current.isFrom(job, outcome));
    }
  } finally {
    current.close();
  }
  const noLongerUndoable = jobs.filter((job) => whyNotUndoable(job) === undefined);
  return { jobs, noLongerUndoable, stillNeeded: old.filter(({ id }) => unread.has(id)) };
}

async function jobsNeededByFollowers(store: JobStore): Promise<Set<string>> {
  const positions = (await listFollowers(store)).filter(({ needsTexts }) => needsTexts).map(({ position }) => position);
  const jobs = new Set<string>();
  if (positions.length > 0)
    for await (const { job } of store.feed.read({ after: Math.min(...positions) })) jobs.add(job);
  return jobs;
}
