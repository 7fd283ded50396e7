/*
 * Two short lists of files that arrived and were not loaded, which the dashboard shows among the jobs. They are only for
 * people to read, so no lease protects them: of two items that are added at the same moment, one may be lost.
 */
import type { Job } from './model/job.ts';
import type { JobStore } from './store.ts';

/** A delivery that came again and made no job. */
export interface Repeat extends Pick<Job, 'source'> {
  /** The job that loaded it before. */
  readonly job: string;
  readonly name: string;
  readonly at: string;
}

/** A file that an extractor has refused or failed to read, and has left where it is. */
export interface LeftInInbox {
  /** Relative to `inbox/`. */
  readonly path: string;
  /** The size and the time tell this file from a later one of the same name. */
  readonly size: number;
  readonly modifiedMs: number;
  readonly reason: string;
}

const REPEATS = 'repeats';
const LEFT_IN_INBOX = 'left in the inbox';
const MOST_LISTED = 100;

/** Newest first. */
export function listRepeats(jobs: JobStore): Promise<Repeat[]> {
  return readList(jobs, REPEATS);
}

export function noteRepeat(jobs: JobStore, { id, source }: Job, name: string): Promise<void> {
  return addToList<Repeat>(jobs, REPEATS, { job: id, source, name, at: new Date().toISOString() });
}

/** Newest first. A listed file may have been removed or mended since. */
export function listLeftInInbox(jobs: JobStore): Promise<LeftInInbox[]> {
  return readList(jobs, LEFT_IN_INBOX);
}

export function noteLeftInInbox(jobs: JobStore, left: LeftInInbox): Promise<void> {
  return addToList(jobs, LEFT_IN_INBOX, left, ({ path }) => path === left.path);
}

async function readList<T>({ facts }: JobStore, name: string): Promise<T[]> {
  return (await facts.get<T[]>(name)) ?? [];
}

async function addToList<T>(jobs: JobStore, name: string, item: T, replaces?: (earlier: T) => boolean): Promise<void> {
  const others = (await readList<T>(jobs, name)).filter((earlier) => !replaces?.(earlier));
  await jobs.facts.set(name, [item, ...others].slice(0, MOST_LISTED));
}
