import type { Failure, Operation } from '../model/job.ts';
import type { Status } from '../model/outcome.ts';
import type { Connection } from './connection.ts';
import type { Packed } from './packed-rows.ts';

export const LEDGER = 'ledger';

/**
 * The collection `ledger` has one document for each chunk. A MongoDB server without a replica set has no transactions,
 * so writing, committing or taking over a plan must each be one write of one document. A document with no plan only
 * reserves the chunk for its holder.
 */
export interface ChunkDocument {
  readonly _id: string;
  /** Only this holder may write it. */
  readonly holder: string;
}

export interface PlannedChunk extends ChunkDocument {
  readonly job: string;
  readonly part: Operation;
  readonly chunk: number;
  readonly source: string;
  readonly dryRun: boolean;
  readonly step?: number;
  /** The lowest and the highest sequence number. */
  readonly first: number;
  readonly last: number;
  readonly outcomes: Packed;
  readonly texts?: Packed;
  /** As JSON. */
  readonly progress?: string;
}

/** A committed chunk's place among all of them. */
export interface CommitPlace {
  /** Commits have the numbers 1, 2, 3, and no two have the same. */
  readonly commit: number;
  /** The head of the feed after it. */
  readonly position: number;
}

export interface CommittedChunk extends PlannedChunk, CommitPlace {
  readonly committedAt: Date;
  /** How many positions it takes. */
  readonly changes: number;
  readonly statuses: readonly Status[];
  /** The `stemOf` each of its records' ids, for the index that finds a record's history. */
  readonly stems: readonly string[];
  readonly failure?: Failure;
  /** The target's report, as JSON. */
  readonly loader?: string;
}

/**
 * The indexes cover only the chunks that match these filters, which makes writing a plan cheaper. MongoDB uses such an
 * index only for a query that has the same filter.
 */
export const COMMITTED = { committedAt: { $exists: true } };
export const NUMBERED = { commit: { $exists: true } };
export const CHANGING = { changes: { $gt: 0 } };
export const STEPPED = { step: { $exists: true } };

export async function makeLedgerIndexes(connection: Connection): Promise<void> {
  await Promise.all([
    connection.index(LEDGER, { job: 1, first: 1, _id: 1, last: 1 }, { partialFilterExpression: COMMITTED }),
    connection.index(LEDGER, { stems: 1 }, { partialFilterExpression: COMMITTED }),
    connection.index(LEDGER, { commit: 1 }, { partialFilterExpression: NUMBERED, unique: true }),
    connection.index(LEDGER, { position: 1 }, { partialFilterExpression: CHANGING }),
    connection.index(LEDGER, { source: 1, step: -1 }, { partialFilterExpression: STEPPED }),
  ]);
}
