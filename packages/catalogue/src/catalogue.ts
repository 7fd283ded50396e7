import type { Format, RecordKey } from '@accession/records';
import type { SparqlStore } from './sparql/store.ts';

/** A record as the catalogue keeps it: `text` is exactly what `recordText` gave. */
export interface HeldRecord extends RecordKey {
  readonly source: string;
  readonly text: string;
}

/** One record's new text, or `null` to remove it. `before` is the text that it replaces, if any. */
export interface Change extends RecordKey {
  readonly before: string | null;
  readonly after: string | null;
}

/** A change that the store will never take. The record's old version is intact. */
export interface Refusal {
  /** Its place among the changes that were applied together. */
  readonly index: number;
  readonly reason: string;
}

/** The revision of a catalogue that nothing was ever applied to. */
export const UNCHANGED = 'unchanged';

export interface RecordFilter {
  readonly source?: string;
  readonly format?: Format;
}

export interface Catalogue {
  /** The store that holds the records' triples. An endpoint may hold other graphs too. */
  readonly sparql: SparqlStore;
  /** The text of each record, or `null` where the source holds none. */
  get(source: string, keys: readonly RecordKey[]): Promise<(string | null)[]>;
  /** Makes the changes durably. No key comes twice. Applying the same changes again, whole or after a crash, is harmless. */
  apply(source: string, changes: readonly Change[]): Promise<Refusal[]>;
  /** In order of source, format and id. It gives once each record that is there throughout. */
  records(filter?: Pick<RecordFilter, 'source'>): AsyncIterable<HeldRecord>;
  count(filter?: RecordFilter): Promise<number>;
  /** A mark that differs after any change. */
  revision(): Promise<string>;
  /** The IRIs of its sources' graphs. */
  graphs(): Promise<string[]>;
  close(): Promise<void>;
}
