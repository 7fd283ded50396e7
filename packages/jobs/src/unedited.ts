/*
 * The catalogue holds MARC records as their profile has edited them. The guards and `reapply` need them as the source
 * sent them, so the job store holds these unedited texts. It holds nothing for a record that no profile has touched,
 * since the catalogue's text is then the delivered one. Like the feed, the unedited texts change only with a commit.
 */
import type { MatchKeys } from '@accession/records';
import type { LedgerRow } from './model/outcome.ts';

export interface UneditedTexts {
  /** The text that the profile made the held version from, if the two differ. */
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
  /** False only if the source has no unedited text at all, which spares the caller a lookup for each chunk. */
  mayHold(source: string): Promise<boolean>;
  /** By id. A record that has no unedited text is left out. */
  get(source: string, ids: readonly string[]): Promise<Map<string, UneditedTexts>>;
  /**
   * For each key, the ids of the withheld records that have it. A standard number finds nothing if more than
   * `MOST_SHARING` records have it.
   */
  findWithheld(source: string, lookups: readonly KeyLookup[]): Promise<string[][]>;
  /** The ids of the source's withheld records. A record that stays withheld during the reading comes exactly once. */
  withheld(source: string): AsyncIterable<string>;
}

/** What a commit of these rows must save, by id. `undefined` means that the record's texts are to be deleted. */
export function uneditedSavedBy(rows: readonly LedgerRow[]): Map<string, UneditedTexts | undefined> {
  return new Map(
    rows.flatMap(({ savesUnedited, id, unedited }) => (savesUnedited && id !== null ? [[id, unedited]] : [])),
  );
}

/** The texts are joined with NUL, which none of them contains. In JSON they would take several times the room. */
export function encodeUnedited({ delivered = '', withheld }: UneditedTexts): Buffer {
  if (!withheld) return Buffer.from(delivered);
  const { text, ...rest } = withheld;
  return Buffer.from(`${delivered}\0${text}\0${JSON.stringify(rest)}`);
}

export function decodeUnedited(bytes: Buffer): UneditedTexts {
  const [delivered, text, rest] = bytes.toString().split('\0');
  return { ...(delivered && { delivered }), ...(rest && { withheld: { text, ...JSON.parse(rest) } }) };
}
