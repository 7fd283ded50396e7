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
export const XSD = 'http://www.w3.org/2001/XMLSchema#';

export function isBlank(term: string): boolean {
  return term.startsWith('_:');
}

export function lengthOf({ subject, predicate, object }: Triple): number {
  return subject.length + predicate.length + object.length;
}

const ESCAPES: Readonly<Record<string, string>> = { '"': '\\"', '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Text between quotes, with only escapes that N-Triples, Turtle, SPARQL and JSON all share. */
export function quoted(text: string): string {
  const escaped = text.replace(
    /["\\\x00-\x1f\x7f]/g,
    (character) => ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`,
  );
  return `"${escaped}"`;
}

/** The text of a literal, or an IRI without its brackets. */
export function termText(term: string): string {
  if (!term.startsWith('"')) return term.slice(1, -1);
  const end = term.lastIndexOf('"');
  return term.includes('\\') ? JSON.parse(term.slice(0, end + 1)) : term.slice(1, end);
}

/** Empty for any term but a literal with a language tag. */
export function languageOf(term: string): string {
  if (!term.startsWith('"')) return '';
  const end = term.lastIndexOf('"');
  return term[end + 1] === '@' ? term.slice(end + 2) : '';
}
