export type { RdfRecord } from './rdf-record.ts';
export type { Triple } from './triple.ts';
