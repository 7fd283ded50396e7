import type { Lookup } from '@accession/catalogue';
import type { Known } from '@accession/decisions';
import type { Job, Ledger } from '@accession/jobs';
import type { MatchKeys } from '@accession/records';
import { RecordKeys } from '../record-keys.ts';
import type { Finder } from './known.ts';

const DELETED = 'deleted';

/**
 * In a real run, a record that the job has deleted or given other keys is no longer found as it was before. A dry run
 * leaves the catalogue as it is, so it notes those records, and hides them from its later lookups.
 */
export class DryRunChanges {
  readonly job: string;
  readonly #keysAfter: RecordKeys;
  #notedUpTo = 0;

  static async open(job: Job, scratch: string): Promise<DryRunChanges> {
    return new DryRunChanges(job.id, await RecordKeys.open(scratch));
  }

  private constructor(job: string, keysAfter: RecordKeys) {
    this.job = job;
    this.#keysAfter = keysAfter;
  }

  /** What the source would have after the job's outcomes so far. */
  async appliedTo(known: Finder, ledger: Ledger): Promise<Finder> {
    for await (const outcome of ledger.outcomes(this.job, { after: this.#notedUpTo })) {
      if (outcome.status === 'deleted') this.#keysAfter.set(outcome, DELETED);
      else if (outcome.keysBefore) this.#keysAfter.set(outcome, JSON.stringify(outcome.keys));
      this.#notedUpTo = outcome.sequence;
    }
    return {
      find: async (lookups) =>
        (await known.find(lookups)).map((records, index) =>
          records.filter((record) => this.#isStillFound(record, lookups[index])),
        ),
      areTaken: async (ids) =>
        (await known.areTaken(ids)).map(
          (isTaken, index) => isTaken && this.#keysAfter.get({ format: 'marc', id: ids[index] ?? '' }) !== DELETED,
        ),
    };
  }

  close(): void {
    this.#keysAfter.close();
  }

  #isStillFound(record: Known, lookup: Lookup | undefined): boolean {
    const after = this.#keysAfter.get(record);
    if (after === DELETED) return false;
    if (after === undefined || !lookup || !('by' in lookup)) return true;
    const keys: MatchKeys = JSON.parse(after);
    return lookup.by === 'number' ? keys.numbers?.includes(lookup.key) === true : keys[lookup.by] === lookup.key;
  }
}
