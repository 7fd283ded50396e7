import type { Lookup } from '@accession/catalogue';
import type { ExistingRecord } from '@accession/decisions';
import type { Job, Ledger } from '@accession/jobs';
import type { MatchKeys } from '@accession/records';
import { type RecordMap, ScratchMaps } from '../scratch-maps.ts';
import type { Finder } from './existing-records.ts';

const DELETED = 'deleted';

/**
 * In a real run, a record that the job has deleted or given other keys is no longer found as it was before. A dry run
 * leaves the catalogue as it is, so it notes those records, and hides them from its later lookups.
 */
export class DryRunChanges {
  readonly job: string;
  readonly #maps: ScratchMaps;
  readonly #keysAfter: RecordMap<MatchKeys | typeof DELETED>;
  #notedUpTo = 0;

  static async open(job: Job, scratch: string): Promise<DryRunChanges> {
    return new DryRunChanges(job.id, await ScratchMaps.open(scratch));
  }

  private constructor(job: string, maps: ScratchMaps) {
    this.job = job;
    this.#maps = maps;
    this.#keysAfter = maps.newRecordMap();
  }

  /** What the source would have after the job's outcomes so far. */
  async appliedTo(existing: Finder, ledger: Ledger): Promise<Finder> {
    for await (const outcome of ledger.outcomes(this.job, { after: this.#notedUpTo })) {
      if (outcome.status === 'deleted') this.#keysAfter.set(outcome, DELETED);
      else if (outcome.keysBefore) this.#keysAfter.set(outcome, outcome.keys ?? {});
      this.#notedUpTo = outcome.sequence;
    }
    return {
      find: async (lookups) =>
        (await existing.find(lookups)).map((records, index) =>
          records.filter((record) => this.#isStillFound(record, lookups[index])),
        ),
      areTaken: async (ids) =>
        (await existing.areTaken(ids)).map(
          (isTaken, index) => isTaken && this.#keysAfter.get({ format: 'marc', id: ids[index] ?? '' }) !== DELETED,
        ),
    };
  }

  close(): void {
    this.#maps.close();
  }

  #isStillFound(record: ExistingRecord, lookup: Lookup | undefined): boolean {
    const after = this.#keysAfter.get(record);
    if (after === DELETED) return false;
    if (after === undefined || !lookup || !('by' in lookup)) return true;
    return lookup.by === 'number' ? after.numbers?.includes(lookup.key) === true : after[lookup.by] === lookup.key;
  }
}
