import type { TitleRow } from '../kbart/titles.ts';
import type { Kind } from '../marc/identity.ts';
import type { MarcRecord } from '../marc/marc-record.ts';
import type { Note } from '../note.ts';
import type { Triple } from '../rdf/triple.ts';

export type MarcSyntax = 'iso2709' | 'marcxml' | 'aleph-sequential' | 'marc-json' | 'mrk' | 'kbart';
export type RdfSyntax = 'turtle' | 'rdf-xml' | 'json-ld';
export type Syntax = MarcSyntax | RdfSyntax | 'id-list';

/** Where in its entry a record stands. Records and lines count from 1, bytes from 0. */
export interface Place {
  readonly number: number;
  readonly byte?: number;
  readonly line?: number;
}

/** A rejected record as it came, for the file that can be mended and delivered again. */
export interface Original {
  readonly syntax: Syntax;
  readonly bytes: Uint8Array;
}

/** What a reader finds in an entry. A bad record is an expected outcome, so it is a value; only faults throw. */
export type Parsed =
  | {
      readonly kind: 'marc';
      readonly record: MarcRecord;
      /** The syntax that it came in. If it is rejected later, it is given back in the same syntax. */
      readonly syntax: MarcSyntax;
      readonly place: Place;
      readonly notes: readonly Note[];
      /** The identifier in the OAI-PMH header that came with it. */
      readonly oaiId?: string;
      /** The encoding of its bytes. Only in ISO 2709 does each record have an encoding of its own. */
      readonly encoding?: string | undefined;
      /** The KBART row that it was made of. `original` is that row as a rejects file has it. */
      readonly titleRow?: TitleRow;
      readonly original?: Original;
      /** The ids under which that title may be held. */
      readonly possibleIds?: readonly string[];
    }
  /** An OAI-PMH header with `status="deleted"` and no record. */
  | { readonly kind: 'deletion'; readonly oaiId: string; readonly place: Place }
  /** An id from a list of records to delete. */
  | { readonly kind: 'listed'; readonly id: string; readonly of: Kind; readonly place: Place }
  /** The entry says itself that there are no records, as OAI-PMH's `noRecordsMatch` does. */
  | { readonly kind: 'nothing' }
  /** The entry looks like data, but is in no format that is read. */
  | { readonly kind: 'unread'; readonly reason: string }
  /** The next piece of an RDF entry. Triples become records only once the whole delivery is read. */
  | {
      readonly kind: 'triples';
      readonly triples: readonly Triple[];
      /** They are N-Triples or N-Quads, which can be split between any two lines. */
      readonly areLines?: true;
    }
  /** One record. It has no `original` where that is over the size limit. */
  | {
      readonly kind: 'unreadable';
      readonly reason: string;
      readonly place: Place;
      readonly id?: string;
      readonly original?: Original;
      readonly titleRow?: TitleRow;
    }
  /** A syntax error hides the rest: the whole entry is one rejection, and what it gave so far is taken back. */
  | { readonly kind: 'broken'; readonly reason: string; readonly syntax: Syntax };

export interface ReadOptions {
  /** The entry's file name. It never decides the format, only whether an entry that is not read looks like data. */
  readonly name?: string;
  /** The encoding of MARC records that are not UTF-8, whatever they say themselves. `encodingNamed` knows the names. */
  readonly encoding?: string;
  readonly maxRecordBytes: number;
  /** It is called with the entry's start and syntax, before any record is read. */
  readonly onHead?: (head: { readonly bytes: Uint8Array; readonly text: string }, syntax: Syntax | undefined) => void;
  /** What relative IRIs resolve against, where the entry itself does not say. */
  readonly baseIri: string;
  /** The only places that a JSON-LD context may come from: local files by context URL, and hosts. */
  readonly contexts: { readonly files: Readonly<Record<string, string>>; readonly hosts: readonly string[] };
}
