export type { Catalogue, Change, HeldRecord, RecordFilter, Refusal } from './catalogue.ts';
export type { SparqlEndpoint } from './endpoint/sparql-endpoint.ts';
export { triplesOf } from './index-triples.ts';
export { catalogueSettings, iri, openCatalogue, openEndpoint } from './open.ts';
export { select } from './select.ts';
export { SelectQuery } from './sparql/select-query.ts';
export { Selector } from './sparql/selector.ts';
export { RequestRefused, type Results, type Row, type SparqlStore, type Term, XSD } from './sparql/store.ts';
