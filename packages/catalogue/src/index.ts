export {
  type Catalogue,
  type Change,
  type FoundRecord,
  type HeldRecord,
  type Lookup,
  type RecordFilter,
  type Refusal,
  UNCHANGED,
} from './catalogue.ts';
export type { SparqlEndpoint } from './endpoint/sparql-endpoint.ts';
export { sourceOf } from './index-triples.ts';
export { type CatalogueMarks, type Mark, OutOfStep, type Write } from './marks.ts';
export {
  catalogueSettings,
  iri,
  openCatalogue,
  openCatalogueToRead,
  openEmbeddedIfThere,
  openEndpoint,
} from './open.ts';
export { select } from './select.ts';
export { withinGraphs, wordReachingOut } from './sparql/dataset.ts';
export { SelectQuery, type SortKey } from './sparql/select-query.ts';
export { type PageSink, Selector } from './sparql/selector.ts';
export { RequestRefused, type Results, type Row, type SparqlStore, StoreAway, type Term, XSD } from './sparql/store.ts';
