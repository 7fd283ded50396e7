import { unescape as percentDecoded } from 'node:querystring';
import type { Description } from '../describe.ts';
import { type RdfRecord, triplesIn } from './rdf-record.ts';
import { isBlank, RDF, type Triple, termText } from './triple.ts';

const BIBFRAME = 'http://id.loc.gov/ontologies/bibframe/';

/** The first of these that a record has gives its title. */
const TITLES = [
  '<http://purl.org/dc/terms/title>',
  '<http://purl.org/dc/elements/1.1/title>',
  `<${BIBFRAME}title>`,
  '<http://schema.org/name>',
  '<https://schema.org/name>',
  '<http://www.w3.org/2004/02/skos/core#prefLabel>',
  '<http://www.loc.gov/mads/rdf/v1#authoritativeLabel>',
  '<http://www.w3.org/2000/01/rdf-schema#label>',
  '<http://xmlns.com/foaf/0.1/name>',
];

/** Properties by which a subject names itself. A DOI under any other is that of a work which it cites or is part of. */
const IDENTIFIERS = [
  '<http://purl.org/ontology/bibo/doi>',
  '<http://prismstandard.org/namespaces/basic/2.0/doi>',
  '<http://prismstandard.org/namespaces/basic/2.1/doi>',
  '<http://purl.org/dc/terms/identifier>',
  '<http://purl.org/dc/elements/1.1/identifier>',
  `<${BIBFRAME}identifiedBy>`,
  '<http://schema.org/identifier>',
  '<https://schema.org/identifier>',
  '<http://www.w3.org/2002/07/owl#sameAs>',
  '<http://schema.org/sameAs>',
  '<https://schema.org/sameAs>',
];

/** Where a title or an identifier that is a blank node keeps its text. */
const TEXTS = [`<${BIBFRAME}mainTitle>`, `<${RDF}value>`, '<http://schema.org/value>', '<https://schema.org/value>'];

const DOI = /^(?:(https?:\/\/(?:dx\.|www\.)?doi\.org\/|info:doi\/)|doi:\s*)?(10\.\d{4,9}(?:\.\d+)*(?:\/|%2F)\S+)$/i;

const TITLE_OR_IDENTIFIER = new RegExp(`^(?:${[...TITLES, ...IDENTIFIERS].join('|').replaceAll('.', '\\.')})$`);

export function describeRdf(id: string, data: RdfRecord): Description {
  return describeTriples(id, triplesIn(data));
}

/** The same for a record that has been split into its triples. */
export function describeTriples(id: string, triples: readonly Triple[]): Description {
  const own = triples.filter(
    ({ subject, predicate }) => subject === triples[0]?.subject && TITLE_OR_IDENTIFIER.test(predicate),
  );
  if (own.length === 0) return descriptionOf(undefined, bareDoi(id));
  const texts = own.some(({ object }) => isBlank(object)) ? textsBySubject(triples) : undefined;
  const valuesOf = (predicates: readonly string[]): string[] =>
    own
      .filter(({ predicate }) => predicates.includes(predicate))
      .sort((a, b) => predicates.indexOf(a.predicate) - predicates.indexOf(b.predicate))
      .map(({ object }) => (isBlank(object) && texts?.get(object)) || object)
      .filter((term) => !isBlank(term));
  const title = valuesOf(TITLES).find((term) => term.startsWith('"'));
  return descriptionOf(title, [id, ...valuesOf(IDENTIFIERS).map(termText)].map(bareDoi).find(Boolean));
}

function descriptionOf(title: string | undefined, doi: string | undefined): Description {
  return { ...(title && { title: termText(title) }), ...(doi && { doi }) };
}

function textsBySubject(triples: readonly Triple[]): Map<string, string> {
  const texts = triples.filter(({ predicate }) => TEXTS.includes(predicate));
  return new Map(texts.map(({ subject, object }) => [subject, object]));
}

function bareDoi(text: string): string | undefined {
  const [, resolver, doi] = DOI.exec(text.trim()) ?? [];
  // In an IRI, a DOI's own # and ? are escaped. Bare ones begin a fragment or a query, which is something else.
  if (resolver && doi) return /[#?]/.test(doi) ? undefined : percentDecoded(doi);
  return doi;
}
