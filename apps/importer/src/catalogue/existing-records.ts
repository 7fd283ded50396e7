import type { Catalogue, Lookup } from '@accession/catalogue';
import type { ExistingRecord } from '@accession/decisions';
import type { JobStore, KeyLookup, UneditedTexts } from '@accession/jobs';
import type { RecordKey } from '@accession/records';
import { inBatches } from '@accession/service';

export interface Stores {
  readonly catalogue: Catalogue;
  readonly jobs: JobStore;
}

export type Finder = Pick<ExistingRecords, 'find' | 'areTaken'>;

const AT_ONCE = 100;

/** All that one source has: the records in the catalogue, joined with what the job store keeps of them. */
export class ExistingRecords {
  readonly #stores: Stores;
  readonly #source: string;
  readonly #hasUnedited: boolean;

  /** The result is valid until the source's next commit. */
  static async of(stores: Stores, source: string): Promise<ExistingRecords> {
    return new ExistingRecords(stores, source, await stores.jobs.unedited.mayHold(source));
  }

  private constructor(stores: Stores, source: string, hasUnedited: boolean) {
    this.#stores = stores;
    this.#source = source;
    this.#hasUnedited = hasUnedited;
  }

  async find(lookups: readonly Lookup[]): Promise<ExistingRecord[][]> {
    if (lookups.length === 0) return [];
    const { catalogue, jobs } = this.#stores;
    const held: ExistingRecord[][] = await catalogue.find(this.#source, lookups);
    if (!this.#hasUnedited) return held;
    const byKey = lookups.filter((lookup): lookup is KeyLookup => 'by' in lookup);
    const withheld = (await jobs.unedited.findWithheld(this.#source, byKey)).values();
    // For each lookup, the ids of the withheld records that it may find besides the held ones.
    const withheldIds = lookups.map((lookup, index) => {
      const ids: string[] =
        'by' in lookup ? (withheld.next().value ?? []) : lookup.format === 'marc' ? [lookup.id] : [];
      return ids.filter((id) => !held[index]?.some((record) => record.id === id));
    });
    const unedited = await jobs.unedited.get(this.#source, [...held.flat().map(({ id }) => id), ...withheldIds.flat()]);
    // A withheld version may have other keys than the held one.
    const keys = withheldIds.flat().flatMap((id) => (unedited.has(id) ? { format: 'marc' as const, id } : []));
    const heldToo = new Map((await catalogue.find(this.#source, keys)).flat().map((record) => [record.id, record]));
    return held.map((records, index) =>
      [
        ...records,
        ...(withheldIds[index] ?? []).flatMap((id) => heldToo.get(id) ?? onlyWithheld(id, unedited.get(id))),
      ].map((record) => (record.format === 'marc' ? { ...record, unedited: unedited.get(record.id) } : record)),
    );
  }

  /** Whether each of these ids of MARC records is in use. */
  async areTaken(ids: readonly string[]): Promise<boolean[]> {
    const { catalogue, jobs } = this.#stores;
    const texts = await catalogue.get(this.#source, ids.map(marcKey));
    const unedited = this.#hasUnedited ? await jobs.unedited.get(this.#source, ids) : undefined;
    return ids.map((id, index) => texts[index] !== null || unedited?.get(id)?.withheld !== undefined);
  }

  /** The held records, and then those that are only withheld. It gives at least once each that is there throughout. */
  async *all(): AsyncIterable<ExistingRecord> {
    const { catalogue, jobs } = this.#stores;
    for await (const page of pagesOf(catalogue.records({ source: this.#source }))) {
      const ids = this.#hasUnedited ? page.map(({ id }) => id) : [];
      const unedited = await jobs.unedited.get(this.#source, ids);
      yield* page.map((record) =>
        record.format === 'marc' ? { ...record, unedited: unedited.get(record.id) } : record,
      );
    }
    for await (const ids of pagesOf(jobs.unedited.withheld(this.#source))) {
      const [texts, unedited] = [
        await catalogue.get(this.#source, ids.map(marcKey)),
        await jobs.unedited.get(this.#source, ids),
      ];
      yield* ids.flatMap((id, index) => (texts[index] === null ? onlyWithheld(id, unedited.get(id)) : []));
    }
  }
}

function onlyWithheld(id: string, unedited: UneditedTexts | undefined): ExistingRecord[] {
  return unedited?.withheld ? [{ ...marcKey(id), text: null, keys: unedited.withheld.keys, unedited }] : [];
}

function marcKey(id: string): RecordKey {
  return { format: 'marc', id };
}

/** A page of large records ends early. */
function pagesOf<T extends string | { readonly text: string }>(items: AsyncIterable<T>): AsyncIterable<T[]> {
  const sizeOf = (item: T): number => (typeof item === 'string' ? 0 : item.text.length);
  return inBatches(items, { items: AT_ONCE, size: 4_000_000, sizeOf });
}
