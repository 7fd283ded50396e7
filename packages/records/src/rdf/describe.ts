import { unescape as percentDecoded } from 'node:querystring';
import { termText } from './literal.ts';
import { type RdfRecord, triplesIn } from './rdf-record.ts';
import { isBlank, RDF, type Triple } from './triple.ts';

const BIBFRAME = 'http://id.loc.gov/ontologies/bibframe/';

/** The best first. */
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

export function describeRdf(id: string, data: RdfRecord): { title?: string; doi?: string } {
  const triples = triplesIn(data);
  const title = valuesOf(triples, TITLES).find((term) => term.startsWith('"'));
  const doi = [id, ...valuesOf(triples, IDENTIFIERS).map(termText)].map(bareDoi).find(Boolean);
  return { ...(title && { title: termText(title) }), ...(doi && { doi }) };
}

/** The subject's values for these properties, in their order. */
function valuesOf(triples: readonly Triple[], predicates: readonly string[]): string[] {
  const own = triples.filter(({ subject }) => subject === triples[0]?.subject);
  const texts = new Map(triples.filter(({ predicate }) => TEXTS.includes(predicate)).map((t) => [t.subject, t.object]));
  return predicates
    .flatMap((wanted) => own.filter(({ predicate }) => predicate === wanted))
    .map(({ object }) => (isBlank(object) ? (texts.get(object) ?? object) : object))
    .filter((term) => !isBlank(term));
}

function bareDoi(text: string): string | undefined {
  const [, resolver, doi] = DOI.exec(text.trim()) ?? [];
  // In an IRI, a DOI's own # and ? are escaped. Bare ones begin a fragment or a query, which is something else.
  if (resolver && doi) return /[#?]/.test(doi) ? undefined : percentDecoded(doi);
  return doi;
}
