import type { Format, KeyedRecord, MatchKeys, RecordKey } from '@accession/records';
import type { CatalogueMarks, Mark, Write } from './marks.ts';
import type { SparqlStore } from './sparql/store.ts';

/** A record as the catalogue keeps it: `text` is exactly what `recordText` gave. */
export interface HeldRecord extends RecordKey {
  readonly source: string;
  readonly text: string;
  readonly keys: MatchKeys;
}

export type FoundRecord = HeldRecord;

export type LookupKey = 'match' | 'oai' | 'number';

/** A record is asked for by its id, or by one of its keys. */
export type Lookup = RecordKey | { readonly by: LookupKey; readonly key: string };

/** One record's new text, or `null` to remove it. `before` is the text that it replaces, if any. */
export interface Change extends RecordKey {
  readonly before: string | null;
  readonly after: string | null;
  /** Those of the new text, or of the removed one. Without them, they are taken from the text. */
  readonly keys?: MatchKeys | undefined;
  /** Those of the text that it replaces, where they may have another base than `keys`. */
  readonly keysBefore?: MatchKeys | undefined;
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
  /** For people: the file's path, or the endpoint, without credentials, and the graph. */
  readonly location: string;
  readonly isEmbedded: boolean;
  /** The store that holds the records' triples. An endpoint may hold other graphs too. */
  readonly sparql: SparqlStore;
  /** The text of each record, or `null` where the source holds none. */
  get(source: string, keys: readonly RecordKey[]): Promise<(string | null)[]>;
  /** The records that each lookup finds, in order of id. A number that over `MOST_SHARING` have finds none. */
  find(source: string, lookups: readonly Lookup[]): Promise<FoundRecord[][]>;
  /** Each set of a source's records that have the same match key. */
  groupsWithSameKey(): AsyncIterable<FoundRecord[]>;
  /** It is cheap, and writes nothing. */
  readMarks(): Promise<CatalogueMarks>;
  /**
   * Makes the changes durably, and moves the source's mark, also if there are none. No key comes twice. The write must
   * follow a whole one, or be the last one again under the same or a later lease; that does the work again, and gives
   * the same refusals. Any other write, and one that is overtaken on its way, throws `OutOfStep`.
   */
  apply(source: string, changes: readonly Change[], write: Write): Promise<Refusal[]>;
  /** Makes the changes whatever the marks say, and leaves those alone. Making the same changes again is harmless. */
  restore(source: string, changes: readonly Change[]): Promise<Refusal[]>;
  /**
   * Replaces the identity and all marks, as whole and with lease 0. Where that is not atomic, the identity comes last.
   * A catalogue of format 1 is stamped before its first write, so by then each record must have its keys.
   */
  stamp(identity: string, marks: ReadonlyMap<string, Mark>): Promise<void>;
  /** In order of source, format and id. It gives once each record that is there throughout. */
  records(filter?: Pick<RecordFilter, 'source'>): AsyncIterable<HeldRecord>;
  count(filter?: RecordFilter): Promise<number>;
  /** It differs after any change to the records, and under another mapping of MARC. */
  revision(): Promise<string>;
  /** Every source that holds a record or has a mark, sorted. */
  sources(): Promise<string[]>;
  /** Whether the source's graph has fewer subjects than the source has records, as when someone has emptied it. */
  lacksTriples(source: string): Promise<boolean>;
  /** The sources whose stored triples were made by another mapping of MARC. Each needs `reindex` before it is written to. */
  outdatedSources(): Promise<string[]>;
  /**
   * Nothing else may write to the source meanwhile. `inDoubt` are the records of a write that may be half done. The
   * source stays outdated until all is done, so after a crash the next call does the rest.
   */
  reindex(source: string, inDoubt: readonly KeyedRecord[], signal: AbortSignal): Promise<void>;
  /** The IRIs of its sources' graphs. */
  graphs(): Promise<string[]>;
  close(): Promise<void>;
}
