export { recordIri } from './iri.ts';
export * from './marc/index.ts';
export type { Note } from './note.ts';
export * from './rdf/index.ts';
export type { Original, Parsed, Place, ReadOptions, Syntax } from './reading/parsed.ts';
export { readEntry } from './reading/read-entry.ts';
export type { Head, Reader } from './reading/reader.ts';
export type { Format, MetadataRecord, RecordKey } from './record.ts';
