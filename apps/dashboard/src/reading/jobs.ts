import { whyNotUndoable } from '@accession/decisions';
import { type Job, type JobStore, listRepeats, nameOf, type Repeat } from '@accession/jobs';
import { Refusal } from '../refusal.ts';

export interface NamedJob extends Job {
  readonly name: string;
}

export interface JobList {
  /** Newest first. */
  readonly jobs: readonly NamedJob[];
  /** Those from the time that this page covers, newest first. */
  readonly repeats: readonly Repeat[];
  readonly source: string | undefined;
  readonly page: number;
  readonly hasMore: boolean;
}

const JOBS_A_PAGE = 25;

export async function listJobs(store: JobStore, source: string | undefined, page = 1): Promise<JobList> {
  const end = page * JOBS_A_PAGE;
  const latest = (await store.list({ source, last: end + 1 })).reverse();
  const jobs = await Promise.all(latest.slice(end - JOBS_A_PAGE, end).map((job) => named(store, job)));
  const [newer, older] = [latest[end - JOBS_A_PAGE - 1]?.createdAt, latest[end] && jobs.at(-1)?.createdAt];
  const repeats = (await listRepeats(store)).filter(
    (repeat) =>
      repeat.source === (source ?? repeat.source) && (!newer || repeat.at < newer) && (!older || repeat.at >= older),
  );
  return { jobs, repeats, source, page, hasMore: latest.length > end };
}

export async function repeatsOf(store: JobStore, { id }: Job): Promise<Repeat[]> {
  return (await listRepeats(store)).filter(({ job }) => job === id);
}

/** By its id, or by the short one that the command and the pages show. */
export async function findJob(store: JobStore, id: string): Promise<NamedJob> {
  const job = id.includes('\0') ? undefined : ((await store.get(id)) ?? (await onlyJobBeginning(store, id)));
  if (!job) throw new Refusal(404, `there is no job "${id}"`);
  return named(store, job);
}

async function onlyJobBeginning(store: JobStore, idPrefix: string): Promise<Job | undefined> {
  const found = await store.list({ idPrefix, last: 2 });
  return found.length === 1 ? found[0] : undefined;
}

/** An undo is called after the job that it undoes. */
export async function named(store: JobStore, job: Job): Promise<NamedJob> {
  const undone = job.origin.kind === 'undo' ? await store.get(job.origin.job) : undefined;
  return { ...job, name: undone ? `Undo of ${nameOf(undone)}` : nameOf(job) };
}

/** Whether its changes can be had as files, which takes the same versions as an undo. */
export function hasChangeFiles(job: Job): boolean {
  return whyNotUndoable(job) === undefined;
}
