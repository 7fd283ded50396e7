import { resolve } from 'relative-to-absolute-iri';
import { hasScheme } from './spelling.ts';

/** An absolute IRI stays as it is spelt. So does one that cannot be resolved, which then costs only its record. */
export function resolveIri(reference: string, base: string): string {
  if (hasScheme(reference.trimStart())) return reference;
  try {
    return resolve(reference, base);
  } catch {
    return reference;
  }
}
