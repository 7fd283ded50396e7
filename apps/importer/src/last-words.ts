import {
  canBeSuperseded,
  hadLastWord,
  hadLastWordOnAll,
  hasMerged,
  keepsOrder,
  mergedUnderRow,
  supersededRow,
} from '@accession/decisions';
import { type Job, type JobStore, type LedgerRow, laterJobs } from '@accession/jobs';
import { RecordKeys } from './record-keys.ts';

/** Stands before the id of a job that has only merged into the record, like all before it. */
const MERGED = '+';

/** The records on which later jobs that went ahead of this one have had the last word. It holds while the source's lease does. */
export class LastWords {
  readonly #keys: RecordKeys;
  readonly #onAll: string | undefined;

  /** Gives `undefined` if no job has gone ahead. */
  static async against(job: Job, jobs: JobStore, scratch: string): Promise<LastWords | undefined> {
    const later = canBeSuperseded(job) ? await laterJobs(jobs, job) : [];
    const ahead = later.filter((other) => keepsOrder(other) && other.counts.read > 0);
    if (ahead.length === 0) return undefined;
    const keys = await RecordKeys.open(scratch);
    try {
      for (const other of ahead) {
        for await (const outcome of jobs.ledger.outcomes(other.id)) {
          if (!hadLastWord(outcome)) continue;
          const isMerged = hasMerged(other, outcome) && (keys.get(outcome) ?? MERGED).startsWith(MERGED);
          keys.set(outcome, (isMerged ? MERGED : '') + other.id);
        }
      }
      return new LastWords(keys, ahead.findLast(hadLastWordOnAll)?.id);
    } catch (error) {
      keys.close();
      throw error;
    }
  }

  private constructor(keys: RecordKeys, onAll: string | undefined) {
    this.#keys = keys;
    this.#onAll = onAll;
  }

  /** The row, or what takes its place if a later job has superseded its record. */
  heed(row: LedgerRow): LedgerRow {
    const later = this.#onAll ?? this.#keys.get(row);
    if (later === undefined) return row;
    return later.startsWith(MERGED) ? mergedUnderRow(row, later.slice(MERGED.length)) : supersededRow(row, later);
  }

  close(): void {
    this.#keys.close();
  }
}
