import type { Note } from '../note.ts';

/** Each term is in N-Triples form. A blank node's label holds only within its entry. */
export interface Triple {
  readonly subject: string;
  readonly predicate: string;
  readonly object: string;
  /** What its record's outcome should say about it. */
  readonly notes?: readonly Note[];
  /** Why no dump could hold it, so that its record must be rejected. */
  readonly flaw?: string;
  /** Of a line with a syntax error: all after its subject, one character for each byte. The other terms are empty. */
  readonly unparsed?: string;
  /** It stands for a line that was too long to keep, and has only its subject and its flaw. */
  readonly isOverlong?: true;
  /** The identifier of the OAI-PMH record whose main subject this triple has. */
  readonly oaiId?: string;
  /** Which of its entry's OAI-PMH records that is, counted from 1. */
  readonly oaiNumber?: number;
}

export const RDF = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#';
export const RDF_TYPE = `<${RDF}type>`;

export function isBlank(term: string): boolean {
  return term.startsWith('_:');
}

export function lengthOf({ subject, predicate, object }: Triple): number {
  return subject.length + predicate.length + object.length;
}
