import type { RecordKey } from '@accession/records';
import { type ChangeStatus, isChange, type LedgerRow, type Outcome } from './model/outcome.ts';

/** A created, updated, deleted or fixed record of a job that was no dry run. */
export interface FeedChange extends RecordKey, Pick<LedgerRow, 'sequence' | 'doi' | 'keys' | 'before' | 'after'> {
  /** The feed's changes have the positions 1, 2, 3, with no gap. */
  readonly position: number;
  readonly job: string;
  readonly source: string;
  readonly status: ChangeStatus;
  /** Otherwise it was made in an outside target. */
  readonly inCatalogue: boolean;
  /** By the clock of the importer, which may be wrong. Only the position tells which change came first. */
  readonly committedAt: string;
}

export interface FeedRange {
  /** The last position that is not wanted: 0 for the whole feed. */
  readonly after: number;
  /** The last one that is. Without it, reading ends at the head. */
  readonly until?: number;
  /** Whether `before` and `after` are wanted. A pruned job has only those that were still current. */
  readonly withTexts?: boolean;
}

/** All committed changes in one order. Whoever can see a change can see every earlier one. */
export interface Feed {
  /** The position of the last change, or 0. */
  head(): Promise<number>;
  /** In order of position. */
  read(range: FeedRange): AsyncIterable<FeedChange>;
  /** The chunks that hold the changes after that position, in order. It is quick, since it decodes no change. */
  chunksAfter(position: number): AsyncIterable<FeedChunk>;
  /** One job's changes with their texts, in any order. */
  ofJob(job: string): AsyncIterable<FeedChange>;
}

/** What the stores keep of a chunk's place in the feed. */
export interface FeedChunk extends Pick<FeedChange, 'job' | 'source' | 'inCatalogue' | 'committedAt'> {
  /** That of its last change. */
  readonly position: number;
}

/** How many positions the outcomes take. */
export function countChanges(outcomes: readonly Outcome[], dryRun: boolean): number {
  return dryRun ? 0 : outcomes.filter(isFeedRow).length;
}

/** A committed chunk's changes, in order of sequence. */
export function changesIn(chunk: FeedChunk, rows: readonly LedgerRow[]): FeedChange[] {
  const { job, source, inCatalogue, committedAt } = chunk;
  const changed = rows.filter(isFeedRow).sort((a, b) => a.sequence - b.sequence);
  return changed.map(({ sequence, status, format, id, doi, keys, before, after }, index) => {
    const position = chunk.position - changed.length + index + 1;
    return { position, job, sequence, source, inCatalogue, committedAt, status, format, id, doi, keys, before, after };
  });
}

export function isInRange({ position }: FeedChange, { after, until = position }: FeedRange): boolean {
  return position > after && position <= until;
}

function isFeedRow(row: LedgerRow): row is LedgerRow & RecordKey & { readonly status: ChangeStatus } {
  return isChange(row.status) && row.format !== null && row.id !== null;
}
