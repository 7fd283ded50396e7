import { isFinished, type Job, type JobStore, whyNotUndoable } from '@accession/jobs';

export interface Pruned {
  /** The jobs whose versions were dropped now. */
  readonly jobs: readonly Job[];
  /** Those of them that could be undone until now. */
  readonly noLongerUndoable: readonly Job[];
}

/** Drops the versions that the ledger keeps for the jobs that ended before a moment. The catalogue is not touched. */
export async function prune(store: JobStore, before: Date): Promise<Pruned> {
  const all = await store.list();
  const beingUndone = new Set(all.filter((job) => !isFinished(job)).map(({ undoes }) => undoes));
  const due = all.filter(
    (job) =>
      !job.producer && isFinished(job) && !beingUndone.has(job.id) && (job.pruned || new Date(job.modifiedAt) < before),
  );
  // The mark goes first, so that no undo begins on half the versions. Marked jobs are gone over again, to finish after a crash.
  for (const { id, pruned } of due) {
    if (!pruned) await store.update(id, (job) => ({ ...job, pruned: true }));
    await store.ledger.dropVersions(id);
  }
  const jobs = due.filter(({ pruned }) => !pruned);
  return { jobs, noLongerUndoable: jobs.filter((job) => whyNotUndoable(job) === undefined) };
}
