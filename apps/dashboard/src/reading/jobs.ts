import { howUndone, whyNotUndoable } from '@accession/decisions';
import {
  effectCount,
  isFinished,
  type Job,
  type JobStore,
  listRepeats,
  nameOf,
  type Repeat,
  undoneBy,
} from '@accession/jobs';
import { Refusal } from '../refusal.ts';

export interface NamedJob extends Job {
  readonly name: string;
}

export type UndoState = ReturnType<typeof howUndone> | 'under way';

export interface ListedJob extends NamedJob {
  readonly undone: UndoState;
}

/** What the list of jobs can be narrowed to. */
export const STATE_FILTERS = {
  unfinished: (job) => !isFinished(job),
  done: (job, undone) => job.state === 'DONE' && !job.dryRun && undone === 'not',
  failed: (job) => job.state === 'ERROR' && !job.dryRun,
  aborted: (job) => job.state === 'ABORT' && !job.dryRun,
  undone: (_, undone) => undone !== 'not',
  previews: (job) => job.dryRun,
} as const satisfies Record<string, (job: Job, undone: UndoState) => boolean>;

export interface JobQuery {
  readonly source?: string | undefined;
  readonly state?: keyof typeof STATE_FILTERS | undefined;
  /** The first and the last day, like `2026-03-01`, in the time zone `zone` or else in UTC. */
  readonly from?: string | undefined;
  readonly to?: string | undefined;
  readonly zone?: string | undefined;
}

export interface JobList {
  /** Newest first. */
  readonly jobs: readonly ListedJob[];
  /** The repeats that came during the time that this page of jobs covers, newest first. */
  readonly repeats: readonly Repeat[];
  readonly query: JobQuery;
  readonly page: number;
  readonly hasMore: boolean;
}

const JOBS_A_PAGE = 25;

export async function listJobs(store: JobStore, query: JobQuery, page = 1): Promise<JobList> {
  const end = page * JOBS_A_PAGE;
  const isInDays = dayFilterOf(query);
  const latest = await latestJobs(store, query, isInDays, end + 1);
  const jobs = await Promise.all(latest.slice(end - JOBS_A_PAGE, end).map((job) => withName(store, job)));
  const [newer, older] = [latest[end - JOBS_A_PAGE - 1]?.createdAt, latest[end] && jobs.at(-1)?.createdAt];
  const repeats = (query.state ? [] : await listRepeats(store)).filter(
    ({ source, at }) =>
      source === (query.source ?? source) && isInDays(at) && (!newer || at < newer) && (!older || at >= older),
  );
  return { jobs, repeats, query, page, hasMore: latest.length > end };
}

/** Reads more and more of the latest jobs, until `wanted` of them fit the query or there are no more. Newest first. */
async function latestJobs(
  store: JobStore,
  { source, state }: JobQuery,
  isInDays: (time: string) => boolean,
  wanted: number,
): Promise<Omit<ListedJob, 'name'>[]> {
  for (let last = wanted; ; last *= 8) {
    const latest = await store.list({ source, last });
    const undos = latest.filter(undoneBy);
    const fitting = latest
      .filter(({ createdAt }) => isInDays(createdAt))
      .map((job) => ({ ...job, undone: undoStateOf(undos, job) }))
      .filter((job) => !state || STATE_FILTERS[state](job, job.undone));
    if (fitting.length >= wanted || latest.length < last) return fitting.reverse();
  }
}

function dayFilterOf({ from, to, zone = 'UTC' }: JobQuery): (time: string) => boolean {
  if (!from && !to) return () => true;
  // Sweden writes dates as ISO 8601 does.
  const days = new Intl.DateTimeFormat('sv', { timeZone: zone });
  return (time) => {
    const day = days.format(new Date(time));
    return day >= (from ?? day) && day <= (to ?? day);
  };
}

export function undoStateOf(later: readonly Job[], job: Job): UndoState {
  return later.some((other) => undoneBy(other) === job.id && !isFinished(other)) ? 'under way' : howUndone(job, later);
}

export async function repeatsOf(store: JobStore, { id }: Job): Promise<Repeat[]> {
  return (await listRepeats(store)).filter(({ job }) => job === id);
}

/** By its id, or by the short one that the command and the pages show. */
export async function findJob(store: JobStore, id: string): Promise<NamedJob> {
  const job = id.includes('\0') ? undefined : ((await store.get(id)) ?? (await onlyJobBeginning(store, id)));
  if (!job) throw new Refusal(404, `there is no job "${id}"`);
  return withName(store, job);
}

async function onlyJobBeginning(store: JobStore, idPrefix: string): Promise<Job | undefined> {
  const found = await store.list({ idPrefix, last: 2 });
  return found.length === 1 ? found[0] : undefined;
}

/** An undo is called after the job that it undoes. */
export async function withName<T extends Job>(store: JobStore, job: T): Promise<T & NamedJob> {
  const undone = job.origin.kind === 'undo' ? await store.get(job.origin.job) : undefined;
  const name = undone ? `undo of ${nameOf(undone)}` : nameOf(job);
  return { ...job, name: job.origin.kind === 'delivery' ? name : name.charAt(0).toUpperCase() + name.slice(1) };
}

/** Whether its changes can be had as files, which takes the same versions as an undo. */
export function hasChangeFiles(job: Job): boolean {
  return effectCount(job) > 0 && whyNotUndoable(job) === undefined;
}
