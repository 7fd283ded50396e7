import { isBlank, type Triple } from './triple.ts';

/**
 * One subject with the blank nodes that it owns, as N-Triples in a canonical order and with canonical labels.
 * So two records say the same exactly when their texts are equal.
 *
 * The subject's own triples come first. Owned nodes are `_:b1`, `_:b2` and so on. Any other blank node is shared
 * within its source, and its label is the id of its own record.
 */
export type RdfRecord = string;

export function ownedLabel(number: number): string {
  return `_:b${number}`;
}

/** The digest tells the node from all others of its source. */
export function sharedLabel(hexDigest: string): string {
  return `_:n${hexDigest.slice(0, 32)}`;
}

export function isOwned(term: string): boolean {
  return term.startsWith('_:b');
}

/** The id of the record that has this subject. */
export function rdfId(subject: string): string {
  return isBlank(subject) ? subject : subject.slice(1, -1);
}

export function triplesIn(data: RdfRecord): Triple[] {
  const triples: Triple[] = [];
  for (const line of data.split('\n')) {
    if (line === '') continue;
    const first = line.indexOf(' ');
    const second = line.indexOf(' ', first + 1);
    triples.push({
      subject: line.slice(0, first),
      predicate: line.slice(first + 1, second),
      object: line.slice(second + 1, -' .'.length),
    });
  }
  return triples;
}
