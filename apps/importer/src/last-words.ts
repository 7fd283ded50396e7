import { canBeSuperseded, hadLastWord, hadLastWordOnAll, keepsOrder, supersededRow } from '@accession/decisions';
import { type Job, type JobStore, type LedgerRow, laterJobs } from '@accession/jobs';
import { RecordKeys } from './record-keys.ts';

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
      for (const { id } of ahead) {
        for await (const outcome of jobs.ledger.outcomes(id)) if (hadLastWord(outcome)) keys.set(outcome, id);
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
    const later = this.#keys.get(row) ?? this.#onAll;
    return later === undefined ? row : supersededRow(row, later);
  }

  close(): void {
    this.#keys.close();
  }
}
