import type { Job, Operation } from '../model/job.ts';
import type { Outcome } from '../model/outcome.ts';
import type { Jobs } from '../store.ts';

/** A committed chunk that its target reported on. */
export interface ReportedChunk {
  readonly id: string;
  readonly job: string;
  readonly committedAt: Date;
  readonly report: unknown;
}

export interface ChunkResults {
  readonly outcomes: readonly Outcome[];
  readonly report: unknown;
}

/** How jobs are kept in MongoDB. Other programs write jobs there too and read their results, so the shape is theirs. */
export interface JobDocuments extends Jobs {
  makeIndexes(): Promise<void>;
  /** It may run twice, and in several processes at once. */
  migrateFromFormat1(): Promise<void>;
  /** It may be called again for the same chunk. */
  logReport(chunk: ReportedChunk): Promise<void>;
  /** Like `update`, and gives the job the part's results in the same write. */
  updateWithResults(
    id: string,
    transition: (job: Job) => Job,
    part: Operation,
    results: () => AsyncIterable<ChunkResults>,
  ): Promise<Job>;
}
