import { type Description, describe } from './describe.ts';
import { isDeletion } from './marc/identity.ts';
import type { MarcSyntax } from './reading/parsed.ts';
import type { MetadataRecord, RecordKey } from './record.ts';
import { recordFromText, recordText } from './record.ts';

/** A record's exact text, with what is needed to load it. Most records get through the importer without being parsed. */
export interface PackedRecord extends RecordKey, Description {
  readonly text: string;
  /** It asks for the record with its id to be deleted. */
  readonly deletes?: true;
  /** The match key of a MARC record. */
  readonly match?: string;
  /** The keys of the numbers that can stand for its id. */
  readonly numbers?: readonly string[];
  /** The text of a deletion that came before it in its delivery, and whose place it has taken. A listed id has none. */
  readonly afterDeletion?: string | true;
  /** Its delivery has an earlier record with its match key and another 003, so it matches only a held one with its own 003. */
  readonly needsAgency?: true;
  /** The one that a MARC record came in, for its rejects file. */
  readonly syntax?: MarcSyntax;
  /** The KBART rows that it was made of, below their header, for its rejects file. */
  readonly rows?: string;
  /** The identifier in the OAI-PMH header that came with it, by which a later deletion finds it. */
  readonly oaiId?: string;
  /** The ids under which a KBART title may be held. */
  readonly possibleIds?: readonly string[] | undefined;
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
