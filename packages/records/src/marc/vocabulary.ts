import { RDF_TYPE } from '../rdf/triple.ts';

export const schema = (name: string): string => `<http://schema.org/${name}>`;
const dct = (name: string): string => `<http://purl.org/dc/terms/${name}>`;

/** Every predicate that MARC is mapped to. One that falls out of use stays here, so that its stored triples are removed. */
export const PROPERTY = {
  type: RDF_TYPE,
  name: schema('name'),
  alternateName: schema('alternateName'),
  creator: schema('creator'),
  contributor: schema('contributor'),
  publisher: schema('publisher'),
  datePublished: schema('datePublished'),
  inLanguage: schema('inLanguage'),
  about: schema('about'),
  genre: schema('genre'),
  description: schema('description'),
  bookEdition: schema('bookEdition'),
  isPartOf: schema('isPartOf'),
  isbn: schema('isbn'),
  issn: schema('issn'),
  identifier: schema('identifier'),
  sameAs: schema('sameAs'),
  url: schema('url'),
  seeAlso: '<http://www.w3.org/2000/01/rdf-schema#seeAlso>',
  citation: dct('bibliographicCitation'),
  // URIs have properties of their own, so that a query for names gets only names.
  creatorUri: dct('creator'),
  contributorUri: dct('contributor'),
  subjectUri: dct('subject'),
  genreUri: dct('type'),
  seriesUri: dct('isPartOf'),
  relatedUri: dct('relation'),
  languageUri: dct('language'),
  workUri: schema('exampleOfWork'),
} as const;

const MAPPED = new Set<string>(Object.values(PROPERTY));

/** Whether this mapping, or an earlier one, makes triples with this predicate. */
export function isMappedProperty(predicate: string): boolean {
  return MAPPED.has(predicate);
}
