import { hash } from 'node:crypto';
import { isBlank, type Triple } from './triple.ts';

/**
 * One subject with the blank nodes that it owns, as N-Triples in a canonical order and with canonical labels.
 * So two records say the same exactly when their texts are equal.
 *
 * The subject's own triples come first. Owned nodes are `_:b1`, `_:b2` and so on. Any other blank node is shared
 * within its source, and its label is the id of its own record.
 */
export type RdfRecord = string;

const OWNED = '_:b';

export function ownedLabel(number: number): string {
  return OWNED + number;
}

/** The digest tells the node from all others of its source. */
export function sharedLabel(hexDigest: string): string {
  return `_:n${hexDigest.slice(0, 32)}`;
}

export function isOwned(term: string): boolean {
  return term.startsWith(OWNED);
}

/** The id of the record that has this subject. */
export function rdfId(subject: string): string {
  return isBlank(subject) ? subject : subject.slice(1, -1);
}

export function triplesIn(data: RdfRecord): Triple[] {
  const triples: Triple[] = [];
  const ownSubject = subjectOf(data);
  for (let start = 0, end = data.indexOf('\n'); end >= 0; start = end + 1, end = data.indexOf('\n', start)) {
    // One string serves all of the subject's triples, which makes it quick to compare them.
    const subject = data.startsWith(OWNED, start) ? data.slice(start, data.indexOf(' ', start)) : ownSubject;
    const predicateStart = start + subject.length + 1;
    const predicateEnd = data.indexOf(' ', predicateStart);
    const object = data.slice(predicateEnd + 1, end - ' .'.length);
    triples.push({ subject, predicate: data.slice(predicateStart, predicateEnd), object });
  }
  return triples;
}

export function subjectOf(data: RdfRecord): string {
  return data.slice(0, data.indexOf(' '));
}

/** A record's triples, with blank node labels that hold across the whole catalogue and are the same each time. */
export function rdfTriples(source: string, id: string, data: RdfRecord): Triple[] {
  const triples = triplesIn(data);
  if (!data.includes('_:')) return triples;
  const ofSource = labelEnding(source);
  const ofRecord = labelEnding(source, id);
  const relabel = (term: string): string => (isBlank(term) ? `${term}x${isOwned(term) ? ofRecord : ofSource}` : term);
  return triples.map(({ subject, predicate, object }) => ({
    subject: relabel(subject),
    predicate,
    object: relabel(object),
  }));
}

function labelEnding(...names: string[]): string {
  return hash('sha256', JSON.stringify(names)).slice(0, 24);
}
