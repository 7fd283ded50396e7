import {
  isBlank,
  type MetadataRecord,
  marcTriples,
  rdfTriples,
  recordFromText,
  recordIri,
  type Triple,
} from '@accession/records';
import type { HeldRecord } from './catalogue.ts';

export function graphOf(catalogueGraph: string, source: string): string {
  return source === 'default' ? catalogueGraph : `${catalogueGraph.replace(/\/$/, '')}/${encodeURIComponent(source)}`;
}

/** What a record says in RDF: its own triples, or for MARC those in schema.org terms. */
export function triplesOf(source: string, record: MetadataRecord): Triple[] {
  if (record.format === 'rdf') return rdfTriples(source, record.id, record.data);
  return marcTriples(recordIri(source, record), record.data);
}

/** The same for the SPARQL index. There a blank node gets an IRI, since it could not be removed again without one. */
export function indexTriples(held: HeldRecord): Triple[] {
  return triplesOf(held.source, recordFromText(held, held.text)).map(({ subject, predicate, object }) => ({
    subject: skolemised(subject),
    predicate,
    object: skolemised(object),
  }));
}

export function lineOf({ subject, predicate, object }: Triple): string {
  return `${subject} ${predicate} ${object}`;
}

function skolemised(term: string): string {
  return isBlank(term) ? `<urn:accession:blank:${term.slice(2)}>` : term;
}
