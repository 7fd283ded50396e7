import type { Failure, Job, Operation } from './model/job.ts';
import type { LedgerRow, Outcome, Status } from './model/outcome.ts';
import type { ChunkTurn } from './model/transitions.ts';

/** What a chunk is expected to do, written before anything is loaded. */
export interface Plan extends ChunkTurn, Pick<Job, 'source' | 'dryRun'> {
  readonly rows: readonly LedgerRow[];
  /** Only a chunk that changes the catalogue, or what is kept, has one. A source's chunks have the steps 1, 2, 3. */
  readonly step?: number;
  /** What the target last said of how far its load had come. It is JSON. */
  readonly progress?: unknown;
}

/** What a chunk did. */
export interface LoadResult {
  /** One for each row of the plan. A row that went as planned is the plan's own object, and is not written again. */
  readonly rows: readonly LedgerRow[];
  /** Fails the job: its remaining records are rejected with this reason. */
  readonly failure?: Failure;
  /** What an outside target said of the chunk, for a store that other programs read too. It is JSON. */
  readonly report?: unknown;
}

export interface Claim {
  readonly job: Job;
  /** The plan that an earlier holder wrote and did not commit. It may be loaded wholly, partly or not at all. */
  readonly inDoubt: Plan | undefined;
}

/** A chunk that changes the catalogue, which keeps the same mark of each source's last one. */
export interface Mark {
  readonly step: number;
  /** Its `chunkId`. */
  readonly chunk: string;
}

/** How far a source has got. The catalogue is at the committed mark, or at the planned one after it. */
export interface SourceMarks {
  readonly committed: Mark | undefined;
  readonly planned: Mark | undefined;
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

/** Readers see a chunk's rows only once it is committed. Writes throw `LeaseLost` out of turn. */
export interface Ledger {
  /** Applies `claimPart`, which shuts every earlier holder out. */
  claim(job: string, part: Operation, holder: string): Promise<Claim>;
  plan(plan: Plan): Promise<void>;
  /** Sets a plan's `progress`. That is as true from a holder who is out of turn, so it never refuses. */
  keepProgress(plan: Plan, progress: unknown): Promise<void>;
  /** Takes back a plan of which certainly nothing was loaded. */
  withdraw(plan: Plan): Promise<void>;
  /** Shows the outcomes, keeps what they say to keep, puts the changes at the end of the feed, and counts them in the job. */
  commit(plan: Plan, result: LoadResult): Promise<Job>;
  /** Applies `endPart`. */
  endPart(turn: ChunkTurn, failure?: Failure): Promise<Job>;

  /** In order of sequence. */
  outcomes(job: string, filter?: OutcomeFilter): AsyncIterable<Outcome>;
  /** The same, with their texts. */
  rows(job: string, filter?: OutcomeFilter): AsyncIterable<LedgerRow>;
  /** The outcomes, of any source and no dry run, whose ids have this `searchName`. In order of commit. */
  history(name: string): AsyncIterable<HistoryRow>;
  /** Of every source that has a chunk with a step, or of that one. */
  marks(source?: string): Promise<Map<string, SourceMarks>>;
  /** The outcomes that the chunk with this step has, or is planned to have. */
  outcomesOfStep(source: string, step: number): Promise<readonly Outcome[]>;
  /** Drops a finished job's versions, except each `after` that `isCurrent`. Its rejected records stay. */
  dropVersions(job: string, isCurrent: (outcome: Outcome) => boolean): Promise<void>;
}

export function chunkId({ job, part, chunk }: Omit<ChunkTurn, 'holder'>): string {
  return `${job}:${part}:${chunk}`;
}

export function jobOfChunk(id: string): string {
  return id.replace(/:\w+:\d+$/, '');
}

/** From a source's last two chunks with a step, the last one first. Only that one can lack its commit. */
export function sourceMarks([last, before]: readonly (Mark & { readonly isCommitted: boolean })[]): SourceMarks {
  const [committed, planned] = (last?.isCommitted ? [last] : [before, last]).map(
    (mark) => mark && { step: mark.step, chunk: mark.chunk },
  );
  return { committed, planned };
}
