export { isDeletion, isStale, marcId, sameMarc } from './identity.ts';
export { type Iso2709, toIso2709 } from './iso2709/write.ts';
export { type CheckedMarc, checkMarc } from './json/check.ts';
export type { ControlField, DataField, Field, MarcRecord, Subfield } from './marc-record.ts';
export { MARCXML_CLOSING, MARCXML_OPENING, toMarcXml } from './marcxml/write.ts';
export { marcTriples } from './triples.ts';
export { conflictBetween, type Work, workOf } from './work.ts';
