import type { Kind, Note } from '@accession/records';
import type { Occurrence } from './field-counts.ts';
import type { IdCandidate } from './id-survey.ts';

/** A file or an entry that looks like data, and is in no format that is read without a profile. */
export interface UnreadFile {
  readonly name: string;
  /** Its own name, without those of its archives and folders. */
  readonly file: string;
  readonly reason: string;
  readonly encoding: string;
  /** Only a table or a list of ids has it. */
  readonly firstLine?: string | undefined;
}

/** `first` stops at `MOST_NAMED`. */
export interface Some<T> {
  count: number;
  readonly first: T[];
}

/** What some files hold. */
export interface Inspection {
  /** How many records can be read. */
  readonly records: number;
  /** How many files and entries are in each format. */
  readonly formats: Readonly<Record<string, number>>;
  /** How many MARC records, or files of RDF, are in each encoding. */
  readonly encodings: Readonly<Record<'marc' | 'rdf', Readonly<Record<string, number>>>>;
  readonly kinds: Readonly<Partial<Record<Kind | 'rdf', number>>>;
  readonly deletions: number;
  readonly notes: Readonly<Partial<Record<Note['kind'], number>>>;
  readonly unreadable: Some<{ readonly name: string; readonly number?: number; readonly reason: string }>;
  readonly unread: Some<UnreadFile>;
  readonly ignored: Some<string>;
  /** The own names of files that are called like deletions, though none of their records is marked as one. */
  readonly unmarkedDeletions: Some<string>;
  readonly ids: readonly IdCandidate[];
  /** The length to which zeros fill the 001s, if they do. */
  readonly paddedTo: number | undefined;
  readonly fields: readonly Occurrence[];
  readonly properties: readonly Occurrence[];
  /** There were too many different fields or properties to count them all. */
  readonly isCutShort: boolean;
}
