import type { Failure, Job, LedgerRow, LoadProcess, LoadResult, Operation, Plan, TargetName } from '@accession/jobs';
import type { BatchSize } from '@accession/queue';
import type { Incoming, Loadable } from './incoming.ts';

/** One part of one job. */
export interface Work {
  readonly job: Job;
  readonly part: Operation;
}

/** Where records are loaded. */
export interface Target {
  readonly name: TargetName;
  readonly chunkSize: BatchSize;
  /** Work that must never be loaded side by side shares a lease. */
  leaseOf(work: Work): string;
  /** Cuts what came together into chunks that it can load together. */
  split(work: Work, records: readonly Incoming[]): (readonly Incoming[])[];
  /** The outcome that each record is expected to have, up to where the chunk proves full. It changes nothing. */
  preview(work: Work, records: readonly Loadable[]): Promise<LedgerRow[]>;
  load(loading: Loading): Promise<LoadResult>;
  /** The chunks that a job still needs once its queue is empty, which come from the ledger. It may throw `JobFailed`. */
  followUp?(job: Job): AsyncIterable<readonly Incoming[]>;
}

export interface Loading {
  readonly job: Job;
  readonly plan: Plan;
  /** An earlier attempt may have loaded all, some or none of it. */
  readonly inDoubt: boolean;
  /** Targets cannot see the lease, so call this just before anything is sent. */
  renewLease(): Promise<void>;
  /** Lets the next importer follow the load, should this one stop. */
  keepProcess(process: LoadProcess): Promise<void>;
  /** Shows in the job that it is waiting for the target, and is not forgotten. */
  markProcessing(): Promise<void>;
  /** Leaves work to be done once the result is safe in the ledger. The work must not throw. */
  onceStored(work: () => Promise<void>): void;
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
  /** When to try again, or `null` if that is no use until someone mends a setting. */
  readonly retryAfterMs: number | null;

  constructor(message: string, facts: Pick<TargetUnavailable, 'untouched' | 'retryAfterMs'>) {
    super(message);
    this.untouched = facts.untouched;
    this.retryAfterMs = facts.retryAfterMs;
  }
}
