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
  /** Throws `TargetUnavailable` if the target cannot take this job's records now. */
  check?(job: Job): Promise<void>;
  /**
   * Works out each record's outcome, and changes nothing. It may return fewer rows than records, to end the chunk
   * early.
   */
  preview(work: Work, records: readonly Loadable[], edit?: Edit): Promise<Pick<Plan, 'rows' | 'step'>>;
  load(loading: Loading): Promise<Loaded>;
  /** Gives the outcomes of a plan in doubt without loading it again, for when loading it keeps killing the importer. */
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
  /** Stores how far the load has come. After a crash, the next importer finds this as the plan's `progress`. */
  keepProgress(progress: unknown): Promise<void>;
  /**
   * Marks the part as PROCESSING, so that other programs can see that the job is waiting for the target and is not
   * stuck.
   */
  markProcessing(): Promise<void>;
}

export interface Loaded extends LoadResult {
  /** Clean-up that must wait until the result is committed. It throws only `TargetUnavailable`. */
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
   * How long to wait before trying again. `null` ends the importer, because someone must mend a setting. `Infinity`
   * leaves the service running without loading, for cases where an automatic restart would do harm.
   */
  readonly retryAfterMs: number | null;

  constructor(message: string, details: Pick<TargetUnavailable, 'untouched' | 'retryAfterMs'>) {
    super(message);
    this.untouched = details.untouched;
    this.retryAfterMs = details.retryAfterMs;
  }
}
