import { without } from '../without.ts';
import type { RdfRecord } from './rdf-record.ts';
import { readTree, valueKey, writeTree } from './tree.ts';
import { RDF_TYPE } from './triple.ts';

export interface Merged {
  /** Equal to the held text if nothing changed. */
  readonly data: RdfRecord;
  /** A blank node, with all that it owns, is one value. */
  readonly valuesRemoved: number;
}

/** A later record replaces the properties that it states, adds to the types and keeps the other properties. */
export function mergeRdf(held: RdfRecord, incoming: RdfRecord, { replace }: { readonly replace: boolean }): Merged {
  if (held === incoming) return { data: held, valuesRemoved: 0 };
  const { subject, tree } = readTree(incoming);
  // Two blank nodes that say the same are still two values.
  const absent = without(readTree(held).tree.values, tree.values, valueKey);
  if (replace) return { data: incoming, valuesRemoved: absent.length };

  const stated = new Set(tree.values.map(({ predicate }) => predicate));
  const kept = absent.filter(({ predicate }) => predicate === RDF_TYPE || !stated.has(predicate));
  return {
    data: writeTree(subject, { values: [...tree.values, ...kept] }),
    valuesRemoved: absent.length - kept.length,
  };
}
