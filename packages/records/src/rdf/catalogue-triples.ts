import { hash } from 'node:crypto';
import { isOwned, type RdfRecord, triplesIn } from './rdf-record.ts';
import { isBlank, type Triple } from './triple.ts';

/** A record's triples, with blank node labels that hold across the whole catalogue and are the same each time. */
export function rdfTriples(source: string, id: string, data: RdfRecord): Triple[] {
  const triples = triplesIn(data);
  if (!data.includes('_:')) return triples;
  const ofSource = scope(source);
  const ofRecord = scope(source, id);
  const relabel = (term: string): string => (isBlank(term) ? `${term}x${isOwned(term) ? ofRecord : ofSource}` : term);
  return triples.map(({ subject, predicate, object }) => ({
    subject: relabel(subject),
    predicate,
    object: relabel(object),
  }));
}

function scope(...names: string[]): string {
  return hash('sha256', JSON.stringify(names)).slice(0, 24);
}
