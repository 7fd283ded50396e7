/*
 * The catalogue holds MARC records as their profile has edited them. The job store keeps them as they were delivered,
 * for the guards and for `reapply`. Of a record that no profile has touched it keeps nothing: the held text is the
 * delivered one. Like the feed, what is kept changes only with a commit.
 */
import type { MatchKeys } from '@accession/records';
import type { LedgerRow } from './model/outcome.ts';

export interface UneditedTexts {
  /** What the held version was made from, where that was another text. */
  readonly delivered?: string | undefined;
  readonly withheld?: Withheld | undefined;
}

/** A record's newest version, where a rule has skipped it or a check has rejected it. */
export interface Withheld {
  readonly text: string;
  readonly fault: string;
  readonly keys: MatchKeys;
}

export interface KeyLookup {
  readonly by: 'match' | 'oai' | 'number';
  readonly key: string;
}

export interface UneditedStore {
  /** Whether it is worth asking for this source's records. */
  mayHold(source: string): Promise<boolean>;
  /** What is kept under these ids. */
  get(source: string, ids: readonly string[]): Promise<Map<string, UneditedTexts>>;
  /** For each key, the ids of the withheld records that have it. A number that over `MOST_SHARING` have finds none. */
  findWithheld(source: string, lookups: readonly KeyLookup[]): Promise<string[][]>;
  /** The ids of the source's withheld records. It gives once each that is there throughout. */
  withheld(source: string): AsyncIterable<string>;
}

/** What a commit of these rows keeps, by id. `undefined` forgets. */
export function uneditedSavedBy(rows: readonly LedgerRow[]): Map<string, UneditedTexts | undefined> {
  return new Map(
    rows.flatMap(({ savesUnedited, id, unedited }) => (savesUnedited && id !== null ? [[id, unedited]] : [])),
  );
}

/** Texts hold no NUL, and would take several times the room in JSON. */
export function encodeUnedited({ delivered = '', withheld }: UneditedTexts): Buffer {
  if (!withheld) return Buffer.from(delivered);
  const { text, ...rest } = withheld;
  return Buffer.from(`${delivered}\0${text}\0${JSON.stringify(rest)}`);
}

export function decodeUnedited(bytes: Buffer): UneditedTexts {
  const [delivered, text, rest] = bytes.toString().split('\0');
  return { ...(delivered && { delivered }), ...(rest && { withheld: { text, ...JSON.parse(rest) } }) };
}
