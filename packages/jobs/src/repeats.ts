import type { Job } from './model/job.ts';
import type { JobStore } from './store.ts';

/** A delivery that came again and made no job. */
export interface Repeat extends Pick<Job, 'source'> {
  /** The job that loaded it before. */
  readonly job: string;
  readonly name: string;
  readonly at: string;
}

const FACT = 'repeats';
const MOST_KEPT = 100;

/** The latest ones, newest first. */
export async function listRepeats({ facts }: JobStore): Promise<Repeat[]> {
  return (await facts.get<Repeat[]>(FACT)) ?? [];
}

/** This is only for people to see, so two processes that note one at the same moment may lose one. */
export async function noteRepeat(jobs: JobStore, { id, source }: Job, name: string): Promise<void> {
  const repeat = { job: id, source, name, at: new Date().toISOString() };
  await jobs.facts.set(FACT, [repeat, ...(await listRepeats(jobs))].slice(0, MOST_KEPT));
}
