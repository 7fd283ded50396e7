import { type Description, describe } from './describe.ts';
import { isDeletion } from './marc/identity.ts';
import type { MetadataRecord, RecordKey } from './record.ts';
import { recordFromText, recordText } from './record-text.ts';

/** A record's exact text, with what is needed to load it. Most records get through the importer without being parsed. */
export interface PackedRecord extends RecordKey, Description {
  readonly text: string;
  /** It asks for the record with its id to be deleted. */
  readonly deletes?: true;
}

export function pack(record: MetadataRecord): PackedRecord {
  const deletes = record.format === 'marc' && isDeletion(record.data);
  return {
    format: record.format,
    id: record.id,
    text: recordText(record),
    ...describe(record),
    ...(deletes && { deletes }),
  };
}

export function unpack(packed: PackedRecord): MetadataRecord {
  return recordFromText(packed, packed.text);
}
