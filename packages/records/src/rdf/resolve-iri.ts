import { resolve } from 'relative-to-absolute-iri';
import { hasScheme } from './spelling.ts';

/** An absolute IRI stays as it is spelt. So does one that cannot be resolved, which then costs only its record. */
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
