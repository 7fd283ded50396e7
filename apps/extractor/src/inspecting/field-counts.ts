import type { MarcRecord } from '@accession/records';

export interface Occurrence {
  readonly name: string;
  /** How many records have it. */
  readonly records: number;
  readonly times: number;
}

/** Real files have some hundreds. The limit keeps the memory small whatever a file holds. */
export const MOST_FIELD_NAMES = 10_000;
const LONGEST_NAME = 500;

/** How often each tag, subfield or RDF property occurs. */
export class FieldCounts {
  /** There were more than `MOST_FIELD_NAMES` names, and the later ones are not counted. */
  isCutShort = false;
  readonly #counts = new Map<string, { records: number; times: number; lastRecord: number }>();
  #record = 0;

  addRecord(names: Iterable<string>): void {
    this.#record += 1;
    for (const name of names) {
      const count = this.#countOf(name.slice(0, LONGEST_NAME));
      if (!count) continue;
      if (count.lastRecord !== this.#record) count.records += 1;
      count.times += 1;
      count.lastRecord = this.#record;
    }
  }

  addAll(other: FieldCounts): void {
    this.isCutShort ||= other.isCutShort;
    for (const [name, { records, times }] of other.#counts) {
      const count = this.#countOf(name);
      if (!count) continue;
      count.records += records;
      count.times += times;
    }
  }

  /** By name, so that a tag comes before its subfields. */
  list(): Occurrence[] {
    const all = Array.from(this.#counts, ([name, { records, times }]) => ({ name, records, times }));
    return all.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  #countOf(name: string): { records: number; times: number; lastRecord: number } | undefined {
    if (this.#counts.has(name)) return this.#counts.get(name);
    this.isCutShort ||= this.#counts.size === MOST_FIELD_NAMES;
    if (this.#counts.size === MOST_FIELD_NAMES) return undefined;
    const count = { records: 0, times: 0, lastRecord: 0 };
    // The name is copied, since a slice of a string would keep all of its record in memory.
    this.#counts.set(Buffer.from(name).toString(), count);
    return count;
  }
}

/** Like `245`, `245$a`, `245$c`. */
export function* namesIn({ fields }: MarcRecord): Generator<string> {
  for (const field of fields) {
    yield field.tag;
    if ('subfields' in field) for (const { code } of field.subfields) yield `${field.tag}$${code}`;
  }
}
