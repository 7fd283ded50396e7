import type { Failure, Job, Priority, TargetName } from './model/job.ts';
import type { ChangeStatus, LedgerRow, Outcome, Status } from './model/outcome.ts';
import type { ChunkTurn } from './model/transitions.ts';

export interface JobStore {
  readonly ledger: Ledger;
  readonly leases: Leases;
  add(job: Job): Promise<void>;
  get(id: string): Promise<Job | undefined>;
  /** In the order that they came. */
  list(filter?: JobFilter): Promise<Job[]>;
  /** Applies a transition to the job as it is stored, in one write. The transition may be called more than once. */
  update(id: string, transition: (job: Job) => Job): Promise<Job>;
  close(): Promise<void>;
}

export interface JobFilter {
  readonly key?: string;
  readonly source?: string;
  readonly target?: TargetName;
  readonly priority?: Priority;
  readonly idPrefix?: string;
  readonly unfinished?: true;
  /** Only this many: the latest. */
  readonly last?: number;
}

/** What a chunk is expected to do, written before anything is loaded. */
export interface Plan extends ChunkTurn {
  readonly rows: readonly LedgerRow[];
  /** Of a plan in doubt, if it was kept. */
  readonly process?: LoadProcess;
  /** A store that commits in two writes may have kept the result of a plan in doubt. Only its commit is left. */
  readonly result?: LoadResult;
}

/** How to find the process that record-load-api runs for a chunk. */
export interface LoadProcess {
  readonly processId: number | string;
  readonly loaderProcessId: string;
  readonly pLogFile: string | null;
  readonly pRejectFile: string | null;
}

/** What a chunk did. */
export interface LoadResult {
  /** One for each row of the plan. A row that went as planned is the plan's own object, and is not written again. */
  readonly rows: readonly LedgerRow[];
  /** Fails the job: its remaining records are rejected with this reason. */
  readonly failure?: Failure;
  readonly loader?: LoaderResult;
}

/** What record-load-api said of a chunk, for Melinda's services to read. */
export interface LoaderResult {
  readonly handledIds: readonly string[];
  readonly rejectedIds: readonly string[];
  readonly report: Readonly<Record<string, unknown>>;
  /** Whether the job keeps the report. The log always does. */
  readonly keepReport: boolean;
}

/** A created, updated, deleted or fixed record of a job that was no dry run. */
export interface CommittedChange {
  readonly job: string;
  readonly sequence: number;
  readonly source: string;
  readonly status: ChangeStatus;
  readonly iri: string;
  /** Bare, like `10.1234/abc`. */
  readonly doi?: string;
  readonly committedAt: string;
}

/** One outcome in the life of a record. */
export interface HistoryRow {
  readonly job: string;
  readonly source: string;
  readonly committedAt: string;
  readonly row: LedgerRow;
}

export interface OutcomeFilter {
  readonly statuses?: readonly Status[];
  /** Only those after this sequence number. */
  readonly after?: number;
}

/**
 * A commit's first write, on its own. The second is `commitChunk` on the job, and one update may hold several of those.
 * The next chunk may be planned during the first write, and loaded after it. So a new holder asks `inDoubt` for turn
 * after turn until there is no plan. A plan that follows one with no result was never loaded, and is withdrawn first.
 */
export interface FirstStep {
  /** Afterwards no crash can lose the result, though readers do not see it yet. */
  store(plan: Plan, result: LoadResult): Promise<void>;
  /** Whether nobody has changed this job since `update` gave it. It is cheaper than a write, and says no if unsure. */
  isUnchanged(job: Job): Promise<boolean>;
}

/** Readers see a chunk's rows only once it is committed. Writes throw `LeaseLost` out of turn. */
export interface Ledger {
  /** Only where a commit takes two writes. */
  readonly firstStep?: FirstStep;
  plan(plan: Plan): Promise<void>;
  /** Adds to a plan the process that loads it. That is as true from a holder who is out of turn, so it never refuses. */
  keepProcess(plan: Plan, process: LoadProcess): Promise<void>;
  /** Takes back a plan of which certainly nothing was loaded. */
  withdraw(plan: Plan): Promise<void>;
  /** The plan for this turn, if an earlier holder wrote one and did not commit it. Call it after each claim. */
  inDoubt(turn: ChunkTurn): Promise<Plan | undefined>;
  /** Stores the result and counts it in the job. Where there is a `firstStep`, this is both steps in one. */
  commit(plan: Plan, result: LoadResult): Promise<Job>;
  /** Applies `endPart`, and in the same write gives the job whatever results its producer reads from it. */
  endPart(turn: ChunkTurn, failure?: Failure): Promise<Job>;
  /** In order of sequence. */
  outcomes(job: string, filter?: OutcomeFilter): AsyncIterable<Outcome>;
  /** The same, with their texts. */
  rows(job: string, filter?: OutcomeFilter): AsyncIterable<LedgerRow>;
  /** The rows of a job that changed a record, each with the time of its commit. */
  versions(job: string): AsyncIterable<Pick<HistoryRow, 'committedAt' | 'row'>>;
  /** Those committed from one moment up to, but not including, another. In order of commit, the same each time. */
  changes(from: Date, until: Date): AsyncIterable<CommittedChange>;
  /** The outcomes, of any source and no dry run, whose ids have this `searchName`. In order of commit. */
  history(name: string): AsyncIterable<HistoryRow>;
  /** Drops a finished job's `before` and `after`. Its outcomes and its rejected records stay. */
  dropVersions(job: string): Promise<void>;
}

/** The stored side of a `Lease`. */
export interface Leases {
  /** Succeeds if the lease is free, has run out, or is held by a dead process of this machine. */
  take(name: string, holder: string, ms: number): Promise<boolean>;
  /** Succeeds if no other has taken it since. */
  renew(name: string, holder: string, ms: number): Promise<boolean>;
  release(name: string, holder: string): Promise<void>;
}
