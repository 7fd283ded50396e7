import type { JobStore } from './store.ts';

/** A file that an extractor has refused or failed to read, and has left where it is. */
export interface LeftInInbox {
  /** Below `inbox/`. */
  readonly path: string;
  /** These tell it from a later file of the same name. */
  readonly size: number;
  readonly modifiedMs: number;
  readonly reason: string;
}

const FACT = 'left in the inbox';
const MOST_KEPT = 100;

/** The latest ones, newest first. Their files may have gone since. */
export async function listLeftInInbox({ facts }: JobStore): Promise<LeftInInbox[]> {
  return (await facts.get<LeftInInbox[]>(FACT)) ?? [];
}

/** This is only for people to see, so two processes that note one at the same moment may lose one. */
export async function noteLeftInInbox(jobs: JobStore, left: LeftInInbox): Promise<void> {
  const others = (await listLeftInInbox(jobs)).filter(({ path }) => path !== left.path);
  await jobs.facts.set(FACT, [left, ...others].slice(0, MOST_KEPT));
}
