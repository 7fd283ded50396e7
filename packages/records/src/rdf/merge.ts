import { without } from '../without.ts';
import type { RdfRecord } from './rdf-record.ts';
import { readTree, type Value, valueKey, writeTree } from './tree.ts';
import { languageOf, RDF_TYPE } from './triple.ts';

export interface Merged {
  /** Equal to the held text if nothing changed. */
  readonly data: RdfRecord;
  /** A blank node, with all that it owns, is one value. */
  readonly valuesRemoved: number;
}

interface Merging {
  /** The later record takes the place of the whole held one. */
  readonly replace: boolean;
  /** Unless `replace` is set, every held value stays. */
  readonly onlyAdd?: boolean;
}

/** A later record replaces values by property and language, adds to the types and keeps the other values. */
export function mergeRdf(held: RdfRecord, incoming: RdfRecord, { replace, onlyAdd }: Merging): Merged {
  if (held === incoming) return { data: held, valuesRemoved: 0 };
  const { subject, tree } = readTree(incoming);
  const absent = absentFrom(tree.values, held);
  if (replace) return { data: incoming, valuesRemoved: absent.length };

  const isReplaced = replacedBy(tree.values);
  const kept = absent.filter((value) => onlyAdd || !isReplaced(value));
  return {
    data: writeTree(subject, { values: [...tree.values, ...kept] }),
    valuesRemoved: absent.length - kept.length,
  };
}

/** Whether merging `later` over `earlier` would remove any of its values. */
export function replacesValuesOf(earlier: RdfRecord, later: RdfRecord): boolean {
  if (earlier === later) return false;
  const { values } = readTree(later).tree;
  return absentFrom(values, earlier).some(replacedBy(values));
}

function absentFrom(stated: readonly Value[], held: RdfRecord): Value[] {
  // Two blank nodes that say the same are still two values.
  return without(readTree(held).tree.values, stated, valueKey);
}

function replacedBy(stated: readonly Value[]): (held: Value) => boolean {
  const groups = new Set(stated.map(groupOf));
  return (held) => held.predicate !== RDF_TYPE && groups.has(groupOf(held));
}

function groupOf({ predicate, object }: Value): string {
  return typeof object === 'string' ? predicate + languageOf(object).toLowerCase() : predicate;
}
