import type { Failure, Job, Operation } from '../model/job.ts';
import type { Status } from '../model/outcome.ts';
import type { ChunkTurn } from '../model/transitions.ts';
import type { Packed } from './packed-rows.ts';

/**
 * The collection `ledger` has a document for each chunk. A single server has no transactions, and so a plan is
 * written, replaced by its results or taken over in one atomic write.
 */
export interface ChunkDocument {
  readonly _id: string;
  readonly job: string;
  readonly part: Operation;
  readonly chunk: number;
  /** Only this holder may write it. One with no outcomes just keeps the place for its holder. */
  readonly holder: string;
  readonly outcomes?: Packed;
  readonly texts?: Packed;
}

/** A chunk with its results. It counts as committed once its job says so too. */
export interface LoadedChunk extends ChunkDocument, Pick<Job, 'source' | 'dryRun'> {
  readonly outcomes: Packed;
  readonly committedAt: Date;
  /** The lowest and the highest sequence number. */
  readonly first: number;
  readonly last: number;
  readonly statuses: readonly Status[];
  /** The `stemOf` its ids. */
  readonly stems: readonly string[];
  readonly failure?: Failure;
  /** A `LoaderResult`, as JSON. */
  readonly loader?: string;
}

export function chunkId({ job, part, chunk }: Omit<ChunkTurn, 'holder'>): string {
  return `${job}:${part}:${chunk}`;
}

/**
 * What the index knows a `searchName` by: all but its last character. Ids mostly come in runs, so a chunk then adds
 * a tenth of the keys, and a search reads the chunks of a few neighbours too.
 */
export function stemOf(name: string): string {
  return name.replace(/.$/su, '');
}

/** Rows outlive their job: where that is gone, a chunk that has its results is committed. */
export function isCommitted(chunk: ChunkDocument, job: Job | undefined): boolean {
  return !job || chunk.chunk < (job.parts[chunk.part]?.chunks ?? 0);
}
