/*
 * Where an entry states no base, one is made up from its name, and the user should hear of each record that it shaped.
 * It can reach an IRI by way of a prefix or another base, inside a parser. So it goes in with a mark on its scheme,
 * which every IRI that is resolved against it inherits, and the mark comes off when that IRI is spelt.
 */
import { resolve } from 'relative-to-absolute-iri';
import type { Note } from '../note.ts';

const MARK = 'x-unstated-base+';
const SCHEME = /^[a-z][a-z\d+.-]*:/i;

export const RELATIVE_IRI: Note = {
  kind: 'relative-iri',
  text: "a relative IRI was resolved against file:/// and the file's name: state a base in the file",
};

export function unstatedBase(baseIri: string): string {
  return MARK + baseIri;
}

/** The IRI as it is to be spelt, if it was resolved against that base. */
export function withoutMark(iri: string): string | undefined {
  return iri.startsWith(MARK) ? iri.slice(MARK.length) : undefined;
}

export function hasScheme(reference: string): boolean {
  return SCHEME.test(reference);
}

/** An absolute IRI stays as it is spelt. So does an IRI that cannot be resolved, and only its record is rejected. */
export function resolveIri(reference: string, base: string): string {
  if (hasScheme(reference.trimStart())) return reference;
  // The resolver would take a query or fragment that holds a link for part of the path.
  const start = /^[^?#]*.?/s.exec(reference)?.[0] ?? '';
  try {
    return resolve(start, base) + reference.slice(start.length);
  } catch {
    return reference;
  }
}
