export { describeRdf, describeTriples } from './describe.ts';
export { type Merged, mergeRdf, replacesValuesOf } from './merge.ts';
export { type RdfRecord, rdfId, rdfTriples, sharedLabel, triplesIn } from './rdf-record.ts';
export { limitPassedBy, whyRdfIsTooLarge } from './record-limit.ts';
export { hasScheme } from './relative-iris.ts';
export { toTurtle } from './to-turtle.ts';
export { flatRecordOf, rdfRecordOf } from './tree.ts';
export { isBlank, quoted, type Triple, termText } from './triple.ts';
