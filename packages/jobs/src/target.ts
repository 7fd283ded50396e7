import type { BatchSize } from '@accession/queue';
import type { Incoming, Loadable } from './item.ts';
import type { LoadResult, Plan } from './ledger.ts';
import type { Failure, Job, Work } from './model/job.ts';
import type { Edit } from './model/profile.ts';

/** Where records are loaded. */
export interface Target {
  readonly name: string;
  /** Tells one outside system from another of its kind. It holds no credentials. */
  readonly address?: string;
  readonly chunkSize: BatchSize;
  /** Throws `TargetUnavailable` if it is unfit for this job's records. */
  check?(job: Job): Promise<void>;
  /** The outcome that each record is expected to have, up to where the chunk must end. It changes nothing. */
  preview(work: Work, records: readonly Loadable[], edit?: Edit): Promise<Pick<Plan, 'rows' | 'step'>>;
  load(loading: Loading): Promise<Loaded>;
  /** What became of a plan in doubt that must not be loaded again, since that is what breaks the importer. */
  giveUp(loading: Loading, reason: string): Promise<LoadResult>;
  /** The chunks that a job still needs once its queue is empty, which come from the stores. It may throw `JobFailed`. */
  followUp?(job: Job): AsyncIterable<readonly Incoming[]>;
}

export interface Loading {
  readonly job: Job;
  readonly plan: Plan;
  /** An earlier attempt may have loaded all, some or none of it. */
  readonly inDoubt: boolean;
  readonly lease: {
    readonly number: number;
    /** Throws `LeaseLost` if another importer has the work by now. */
    renew(): Promise<void>;
  };
  /** Lets the next attempt follow the load, should this one end. It finds this as the plan's `progress`. */
  keepProgress(progress: unknown): Promise<void>;
  /** Shows in the job that it is waiting for the target, and is not forgotten. */
  markProcessing(): Promise<void>;
}

export interface Loaded extends LoadResult {
  /** What must wait until no crash can lose the result. It throws only `TargetUnavailable`. */
  afterCommit?(): Promise<void>;
}

/** The job ends here, in ERROR. Each of its records has an outcome already. */
export class JobFailed extends Error {
  override readonly name = 'JobFailed';
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

/** The target takes nothing at present. No record is at fault, and none gets an outcome. */
export class TargetUnavailable extends Error {
  override readonly name = 'TargetUnavailable';
  /** Certainly nothing of the plan was loaded. */
  readonly untouched: boolean;
  /**
   * When to try again. `null` ends the importer, for someone to mend a setting. `Infinity` keeps a service from loading
   * until someone restarts it, for where a restart that comes by itself would do harm.
   */
  readonly retryAfterMs: number | null;

  constructor(message: string, details: Pick<TargetUnavailable, 'untouched' | 'retryAfterMs'>) {
    super(message);
    this.untouched = details.untouched;
    this.retryAfterMs = details.retryAfterMs;
  }
}
