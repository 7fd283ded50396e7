export { identityBy, idFieldNamed, isChosenKey, matchKeysOfListed, namesIn } from './chosen-id.ts';
export { bareDoi, bareIsbn, phrase, titleOf } from './description.ts';
export { encodingNamed } from './encodings.ts';
export { type IdNumber, idNumbersOf, numberKeysOf } from './id-numbers.ts';
export {
  agencyInId,
  agencyInIdOfKey,
  identityOf,
  isDeletion,
  KINDS,
  type Kind,
  kindInId,
  kindOf,
  type MarcIdentity,
  notesOn,
  number001In,
  sameMarc,
} from './identity.ts';
export { type Iso2709, toIso2709 } from './iso2709/write.ts';
export { type CheckedMarc, checkMarc } from './json/check.ts';
export { languageCodes, tagOfMarcCode } from './languages.ts';
export { toMrk } from './lines/write.ts';
export type { ControlField, DataField, Field, MarcRecord, Subfield } from './marc-record.ts';
export { controlValue, subfieldValues } from './marc-record.ts';
export { MARCXML_CLOSING, MARCXML_OPENING, toMarcXml } from './marcxml/write.ts';
export { isbn13, oclcNumberIn001, type StandardNumber, standardNumbers, systemNumberOf } from './numbers.ts';
export { headingOf, isIndexedTag, MAPPING_VERSION, marcTriples } from './triples.ts';
export { isUnimarc } from './unimarc.ts';
export { isMappedProperty } from './vocabulary.ts';
export { type Work, workOf } from './work.ts';
