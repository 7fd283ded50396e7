import { isBlank, type KeyedRecord, recordFromText, type Triple, triplesOf } from '@accession/records';
import type { HeldRecord } from './catalogue.ts';

export function graphOf(catalogueGraph: string, source: string): string {
  return source === 'default' ? catalogueGraph : `${catalogueGraph.replace(/\/$/, '')}/${encodeURIComponent(source)}`;
}

export function sourceOf(catalogueGraph: string, graph: string): string {
  return graph === catalogueGraph ? 'default' : decodeURIComponent(graph.slice(graph.lastIndexOf('/') + 1));
}

/** A record's triples for the SPARQL index. There a blank node gets an IRI, since it could not be removed again without one. */
export function indexTriples(held: KeyedRecord & Pick<HeldRecord, 'source' | 'text'>): Triple[] {
  const record = { ...recordFromText(held, held.text), keys: held.keys };
  return triplesOf(held.source, record).map(({ subject, predicate, object }) => ({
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
