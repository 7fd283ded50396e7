export { rdfTriples } from './catalogue-triples.ts';
export { describeRdf } from './describe.ts';
export { quoted, termText } from './literal.ts';
export { type Merged, mergeRdf } from './merge.ts';
export { type RdfRecord, rdfId, sharedLabel } from './rdf-record.ts';
export { toTurtle } from './to-turtle.ts';
export { rdfRecordOf } from './tree.ts';
export { isBlank, type Triple } from './triple.ts';
