import type { Triple } from '../rdf/triple.ts';
import { doiOf, titleOf } from './description.ts';
import { MARC_21, UNIMARC } from './index-fields.ts';
import type { MarcRecord } from './marc-record.ts';
import { isUnimarc } from './unimarc.ts';

/** Raise it when a record's triples or its row of CSV change. Stored triples and dumps are then made anew. */
export const MAPPING_VERSION = 2;

const RDF_TYPE = '<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>';
const term = (name: string): string => `<http://schema.org/${name}>`;

const PROPERTIES = 'name datePublished inLanguage identifier sameAs isbn issn creator contributor publisher about url';
const MAPPED = new Set([RDF_TYPE, ...PROPERTIES.split(' ').map(term)]);

/** Whether this mapping, or an earlier one, makes triples with this predicate. */
export function isMappedProperty(predicate: string): boolean {
  return MAPPED.has(predicate);
}

/** A record's index for SPARQL, in schema.org terms. It has no blank nodes, and no triple twice. */
export function marcTriples(iri: string, record: MarcRecord): Triple[] {
  const subject = `<${iri}>`;
  const triples: Triple[] = [];
  const objectsOf = new Map<string, Set<string>>();
  const add = (predicate: string, objects: readonly string[]): void => {
    const known = objectsOf.get(predicate) ?? new Set();
    objectsOf.set(predicate, known);
    for (const object of objects) {
      if (!known.has(object)) triples.push({ subject, predicate, object });
      known.add(object);
    }
  };

  const { types, byTag, heading, year, languages } = isUnimarc(record) ? UNIMARC : MARC_21;
  const type = types[record.leader.slice(6, 8)] ?? types[record.leader.charAt(6)] ?? 'CreativeWork';
  add(RDF_TYPE, [term(type)]);
  add(term('name'), literals([titleOf(record) ?? heading(record)]));
  if (type === 'Thing') return triples;

  add(term('datePublished'), literals([year(record)]));
  add(term('inLanguage'), literals(languages(record)));
  const doi = doiOf(record);
  if (doi) {
    add(term('identifier'), literals([doi]));
    add(term('sameAs'), [`<https://doi.org/${doi.split('/').map(encodeURIComponent).join('/')}>`]);
  }
  for (const field of record.fields) {
    const mapping = byTag.get(field.tag);
    if (!mapping || 'value' in field) continue;
    const [property, values] = [mapping[0], mapping[1](field)];
    add(term(property), property === 'url' ? values.flatMap((link = '') => links(link)) : literals(values));
  }
  return triples;
}

function literals(values: readonly (string | undefined)[]): string[] {
  // For the characters that a record can hold, JSON's escapes are those of N-Triples.
  return values.filter(Boolean).map((value) => JSON.stringify(value));
}

const LINK = /^((?:https?|ftp):\/\/(?:[\w.~:-]+@)?[\w.-]+(?::\d*)?(?=[/?#]|$)|urn:|mailto:)([^#]*)(?:#(.*))?$/is;
const NOT_IN_IRI = /[^\w.~:/?@!$&'()*+,;=%-]|%(?![\da-f]{2})/giu;

/** The link as an IRI. What is no absolute link is kept as text. */
function links(text: string): string[] {
  const [, start, rest = '', fragment] = LINK.exec(text) ?? [];
  if (start === undefined) return literals([text]);
  const escaped = (part: string): string => part.replace(NOT_IN_IRI, encodeURIComponent);
  return [`<${start}${escaped(rest)}${fragment === undefined ? '' : `#${escaped(fragment)}`}>`];
}
