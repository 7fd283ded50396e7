import type { Feed } from './feed.ts';
import type { Ledger } from './ledger.ts';
import type { Job, Priority } from './model/job.ts';
import type { Receipts } from './receipts.ts';
import type { UneditedStore } from './unedited.ts';

/** The jobs themselves, without their outcomes. */
export interface Jobs {
  /** Returns the job with the number that the store has given it. */
  add(job: Job): Promise<Job>;
  get(id: string): Promise<Job | undefined>;
  /** In the order that they came. */
  list(filter?: JobFilter): Promise<Job[]>;
  /** The source of every job of our own that was no dry run, each once. */
  sources(): Promise<string[]>;
  /** Applies a transition to the job as it is stored, in one write. The transition may be called more than once. */
  update(id: string, transition: (job: Job) => Job): Promise<Job>;
}

export interface JobStore extends Jobs {
  /** Made at random with the store, so a copy has the same one and no other store has. */
  readonly identity: string;
  /** A path or a database, to be shown in messages. */
  readonly location: string;
  readonly ledger: Ledger;
  readonly feed: Feed;
  readonly unedited: UneditedStore;
  readonly receipts: Receipts;
  readonly leases: StoredLeases;
  readonly facts: Facts;
  close(): Promise<void>;
}

export interface JobFilter {
  readonly key?: string;
  readonly source?: string;
  readonly target?: string;
  readonly priority?: Priority;
  readonly idPrefix?: string;
  readonly unfinished?: true;
  /** Only jobs of our own that were no dry run. With it, a source's jobs are found without reading the others. */
  readonly real?: true;
  readonly kind?: Job['origin']['kind'];
  /** The file name of the delivery. */
  readonly name?: string;
  /** Only jobs of our own whose number is higher. */
  readonly after?: number;
  /** Only this many: the latest. */
  readonly last?: number;
}

/**
 * Small named values that belong to no job, such as which catalogue is in use and how far each follower has read. Each
 * value is stored as JSON.
 */
export interface Facts {
  get<T>(name: string): Promise<T | undefined>;
  /** The values of all facts whose names begin with the prefix. */
  list<T>(prefix: string): Promise<T[]>;
  set(name: string, value: unknown): Promise<void>;
  remove(name: string): Promise<void>;
}

/** The stored side of a `Lease`. */
export interface Leases {
  /** Gives the lease's number if it is free, has run out, or is held by a dead process of this machine. */
  take(name: string, holder: string, ms: number): Promise<number | undefined>;
  /** Succeeds if no other has taken it since. */
  renew(name: string, holder: string, ms: number): Promise<boolean>;
  release(name: string, holder: string): Promise<void>;
}

/** In a job store, each taking of a lease has a higher number than the one before. */
export interface StoredLeases extends Leases {
  /** Whether `take` would fail. */
  isHeld(name: string): Promise<boolean>;
}

/** The jobs of the same source and target that came after this one. */
export function laterJobs(jobs: Jobs, { source, target, number }: Job): Promise<Job[]> {
  return jobs.list({ source, target, after: number });
}

/** The jobs of the same source and target that came before this one. */
export async function earlierJobs(jobs: Jobs, { source, target, number }: Job): Promise<Job[]> {
  return (await jobs.list({ source, target })).filter((job) => job.number < number);
}
