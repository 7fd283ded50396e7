import { marcFromText, marcText } from './marc/marc-text.ts';
import type { MetadataRecord, RecordKey } from './record.ts';

/** The exact text that the catalogue and the ledger keep. It is well-formed and holds no NUL. */
export function recordText(record: MetadataRecord): string {
  return record.format === 'marc' ? marcText(record.data) : record.data;
}

export function recordFromText({ format, id }: RecordKey, text: string): MetadataRecord {
  return format === 'marc' ? { format, id, data: marcFromText(text) } : { format, id, data: text };
}
