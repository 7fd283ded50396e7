import type { TitleKeys } from '@accession/decisions';

/** What the index keeps of a record. */
export interface Entry {
  readonly title: string | undefined;
  /** What tells it from others of that title: its main author and its year. */
  readonly byline: string | undefined;
  readonly titleKeys?: TitleKeys | undefined;
  /** Its titles, or the headings of an authority record. */
  readonly titles: readonly string[];
  /** Names, subjects and series. */
  readonly others: readonly string[];
  readonly terms: readonly string[];
}
