export { type Description, describe } from './describe.ts';
export { type KeyedRecord, keyOfIri, recordIri } from './iri.ts';
export { areOneTitle, originalOfRows, type TitleRow, titlesOf } from './kbart/titles.ts';
export * from './marc/index.ts';
export { areSameKeys, keysOfText, type MatchKeys, MOST_SHARING, numbersToKeep, numbersToTry } from './match-keys.ts';
export type { Note } from './note.ts';
export { type PackedRecord, pack, unpack } from './packed-record.ts';
export * from './rdf/index.ts';
export { JsonScanner } from './reading/json-scanner.ts';
export { DEFAULT_RECORD_BYTES } from './reading/limits.ts';
export type { MarcSyntax, Original, Parsed, Place, ReadOptions, Syntax } from './reading/parsed.ts';
export { clearlyHoldsNoRecords, READERS, readEntry } from './reading/read-entry.ts';
export type { Head, Reader } from './reading/reader.ts';
export { statedEncoding } from './reading/text.ts';
export { NAME_OF_RECORDS, seemsToBeTable } from './reading/unread-entry.ts';
export type { Format, MetadataRecord, RecordKey } from './record.ts';
export { recordFromText, recordText } from './record.ts';
export {
  isNameOfRejects,
  isNameOfRejectsToDelete,
  originalOfListed,
  REJECTED_IDS_HEADER,
  type RejectsLayout,
  rejectsLayout,
  rejectsSuffix,
} from './rejects/files.ts';
export { inOaiRecord, oaiIdStatedBy } from './rejects/oai-record.ts';
export { originalOf, originalOfLines, originalOfPacked } from './rejects/original.ts';
export { LINE_BREAK } from './tables/lines.ts';
export { DELIMITERS, type Row, rowsOf, SEPARATOR_LINE } from './tables/rows.ts';
export { digitsLost, protectedText, restoredNumber } from './tables/spreadsheet.ts';
export { csvLine } from './tables/write.ts';
export { triplesOf } from './triples-of.ts';
export { without } from './without.ts';
