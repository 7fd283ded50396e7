import { isFinished, type Job, type JobStore, whyNotUndoable } from '@accession/jobs';

export interface Pruned {
  /** The jobs whose versions were dropped now. */
  readonly jobs: readonly Job[];
  /** Those of them that could be undone until now. */
  readonly noLongerUndoable: readonly Job[];
}

/** Drops the versions that the ledger keeps for the jobs that ended before a moment. The catalogue is not touched. */
export async function prune(store: JobStore, before: Date, signal?: AbortSignal): Promise<Pruned> {
  const all = await store.list();
  const beingUndone = new Set(all.filter((job) => !isFinished(job)).map(({ undoes }) => undoes));
  const jobs = all.filter(
    (job) =>
      !job.producer && !job.pruned && isFinished(job) && !beingUndone.has(job.id) && new Date(job.modifiedAt) < before,
  );
  // The mark goes first, so that no undo begins on half the versions. A crash may thus have left some to the last marked.
  const marked = all.filter(({ pruned }) => pruned).sort((a, b) => a.modifiedAt.localeCompare(b.modifiedAt));
  const lastMarked = marked.filter(({ modifiedAt }) => modifiedAt === marked.at(-1)?.modifiedAt);
  for (const { id, pruned } of [...lastMarked, ...jobs]) {
    signal?.throwIfAborted();
    if (!pruned) await store.update(id, (job) => ({ ...job, pruned: true }));
    await store.ledger.dropVersions(id);
  }
  return { jobs, noLongerUndoable: jobs.filter((job) => whyNotUndoable(job) === undefined) };
}
