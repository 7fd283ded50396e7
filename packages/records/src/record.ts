import type { MarcRecord } from './marc/marc-record.ts';
import type { RdfRecord } from './rdf/rdf-record.ts';

export type Format = 'marc' | 'rdf';

/** What tells a record from the others of its source. An id is well-formed text and holds no NUL. */
export interface RecordKey {
  readonly format: Format;
  readonly id: string;
}

export type MetadataRecord =
  | { readonly format: 'marc'; readonly id: string; readonly data: MarcRecord }
  | { readonly format: 'rdf'; readonly id: string; readonly data: RdfRecord };
