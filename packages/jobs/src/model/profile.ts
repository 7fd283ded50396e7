import type { MarcRecord, Note } from '@accession/records';

/** The profile that a job runs under. */
export interface StoredProfile {
  /** That of its file. */
  readonly name: string;
  readonly text: string;
  /** The same for profiles that treat records alike. One that leaves them as they would be anyway has none. */
  readonly digest?: string | undefined;
  /** What its `files` make of the delivery's names, if anything. The same bytes under another name are then no repeat. */
  readonly meaning?: string | undefined;
  /** The fields that records are known by, where those are not the usual ones. */
  readonly id?: readonly string[] | undefined;
  readonly merge?: 'properties' | 'replace' | 'add' | undefined;
}

/** What one step did to one record. The steps of a profile are its rules and then its checks, counted from 0. */
export interface RuleExample {
  readonly step: number;
  readonly went: readonly string[];
  readonly came: readonly string[];
}

/** Which steps did something to a record. */
export interface RuleTrail {
  readonly steps: readonly number[];
  readonly examples: readonly RuleExample[];
}

/** What a profile makes of a record. */
export type Edited = { readonly trail?: RuleTrail | undefined } & (
  | { readonly kind: 'edited'; readonly record: MarcRecord; readonly notes: readonly Note[] }
  /** The reason is the fault, and the line of the profile that found it. */
  | { readonly kind: 'skipped' | 'rejected'; readonly fault: string; readonly reason: string }
);

export type Edit = (record: MarcRecord) => Edited;
