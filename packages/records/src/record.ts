import type { MarcRecord } from './marc/marc-record.ts';
import { marcFromText, marcText } from './marc/marc-text.ts';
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

/** The exact text that the catalogue and the ledger keep. It is well-formed and holds no NUL. */
export function recordText(record: MetadataRecord): string {
  return record.format === 'marc' ? marcText(record.data) : record.data;
}

export function recordFromText({ format, id }: RecordKey, text: string): MetadataRecord {
  return format === 'marc' ? { format, id, data: marcFromText(text) } : { format, id, data: text };
}
