import { agencyOf } from '@accession/decisions';
import type { LedgerRow, Outcome } from '@accession/jobs';
import { agencyInIdOfKey } from '@accession/records';
import type { ScratchMap, ScratchMaps } from '../scratch-maps.ts';

/**
 * Finds the later job that has decided a record which is about to be created, where that job knew it by another id.
 * As in matching, a 003 tells two records with one match key apart only if both have one.
 */
export class JobsByMatchKey {
  readonly #byKey: ScratchMap<string, string>;
  readonly #byKeyAndAgency: ScratchMap<[match: string, agency: string | null], string>;

  constructor(maps: ScratchMaps) {
    this.#byKey = maps.newMap();
    this.#byKeyAndAgency = maps.newMap();
  }

  add({ id, keys }: Outcome, job: string): void {
    if (keys?.match === undefined || id === null) return;
    this.#byKey.set(keys.match, job);
    this.#byKeyAndAgency.set([keys.match, agencyInIdOfKey(keys.match, id)?.toLowerCase() ?? null], job);
  }

  find({ status, id, after, keys }: LedgerRow): string | undefined {
    if (status !== 'created' || keys?.match === undefined || id === null || after === undefined) return undefined;
    const agency = agencyOf({ id, text: after });
    if (agency === undefined) return this.#byKey.get(keys.match);
    return this.#byKeyAndAgency.get([keys.match, agency]) ?? this.#byKeyAndAgency.get([keys.match, null]);
  }
}
