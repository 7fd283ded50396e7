/*
 * Only one subject points to an owned blank node, so a record is a tree, and a tree has a canonical form that
 * is cheap to find: order each node's children by a digest of all that lies below them. An RDF list is a tree as
 * deep as the list is long, which is why nothing here recurses.
 */
import { hash } from 'node:crypto';
import { isOwned, ownedLabel, type RdfRecord, subjectOf, triplesIn } from './rdf-record.ts';
import { isBlank, type Triple } from './triple.ts';

/** A record's subject, or a blank node that it owns. */
export interface Tree {
  readonly values: Value[];
  /** The same for two owned nodes exactly when they say the same. */
  digest?: string;
}

export interface Value {
  readonly predicate: string;
  readonly object: string | Tree;
}

/**
 * The text of a record, from its distinct triples in any order. `sharedLabels` gives the lasting label of each
 * blank node that is shared or is the subject. The subject owns all others.
 */
export function rdfRecordOf(
  subject: string,
  triples: readonly Triple[],
  sharedLabels: ReadonlyMap<string, string>,
): RdfRecord {
  const lasting = (term: string): string => sharedLabels.get(term) ?? term;
  const tree = treeOf(subject, triples, (term) =>
    isBlank(term) && !sharedLabels.has(term) ? undefined : lasting(term),
  );
  return writeTree(lasting(subject), tree);
}

/** The same text, made faster, for the triples of one subject that have no blank node. They need not be distinct. */
export function flatRecordOf(triples: readonly Triple[]): RdfRecord {
  let text = '';
  let previous: Triple | undefined;
  for (const triple of triples.toSorted(byPredicateAndObject)) {
    const { subject, predicate, object } = triple;
    if (predicate !== previous?.predicate || object !== previous.object)
      text += `${subject} ${predicate} ${object} .\n`;
    previous = triple;
  }
  return text;
}

function byPredicateAndObject(a: Triple, b: Triple): number {
  const isBefore = a.predicate === b.predicate ? a.object < b.object : a.predicate < b.predicate;
  return isBefore ? -1 : 1;
}

export function readTree(data: RdfRecord): { subject: string; tree: Tree } {
  const subject = subjectOf(data);
  return { subject, tree: treeOf(subject, triplesIn(data), (term) => (isOwned(term) ? undefined : term)) };
}

export function writeTree(subject: string, root: Tree): RdfRecord {
  const labels = new Map([[root, subject]]);
  const lines: string[] = [];
  for (const [tree, label] of labels) {
    for (const [child] of childrenInOrder(tree)) labels.set(child, ownedLabel(labels.size));
    const own = tree.values.map(
      ({ predicate, object }) =>
        `${label} ${predicate} ${typeof object === 'string' ? object : labels.get(object)} .\n`,
    );
    lines.push(own.sort().join(''));
  }
  return lines.join('');
}

/** The same for two values exactly when they say the same. */
export function valueKey({ predicate, object }: Value): string {
  return `${predicate} ${typeof object === 'string' ? object : object.digest}`;
}

/** `leaf` spells a value that has no tree of its own, and gives `undefined` for an owned node. */
function treeOf(subject: string, triples: readonly Triple[], leaf: (term: string) => string | undefined): Tree {
  const trees = new Map<string, Tree>();
  const treeAt = (term: string): Tree => {
    const tree = trees.get(term) ?? { values: [] };
    trees.set(term, tree);
    return tree;
  };
  for (const { subject, predicate, object } of triples) {
    treeAt(subject).values.push({ predicate, object: leaf(object) ?? treeAt(object) });
  }
  const root = treeAt(subject);
  for (const tree of ownedBy(root).reverse()) tree.digest = digestOf(tree);
  return root;
}

/** Parents come before their children. */
function ownedBy(root: Tree): Tree[] {
  const trees = new Set([root]);
  for (const { values } of trees) {
    for (const { object } of values) if (typeof object !== 'string') trees.add(object);
  }
  return [...trees].slice(1);
}

function digestOf(tree: Tree): string {
  const terms = tree.values.filter(({ object }) => typeof object === 'string').map(valueKey);
  const children = childrenInOrder(tree).map(([, key]) => key);
  return hash('sha256', [...terms.sort(), ...children].join('\n'), 'base64');
}

/** A parent may point to one child by several properties, and those are part of what tells it from its siblings. */
function childrenInOrder({ values }: Tree): [child: Tree, key: string][] {
  const predicates = new Map<Tree, string[]>();
  for (const { predicate, object } of values) {
    if (typeof object === 'string') continue;
    const known = predicates.get(object);
    if (known) known.push(predicate);
    else predicates.set(object, [predicate]);
  }
  return [...predicates]
    .map(([child, all]): [Tree, string] => [child, `${all.sort().join(' ')} ${child.digest}`])
    .sort(([, a], [, b]) => Number(a > b) - Number(a < b));
}
