/*
 * A blank node belongs to the one subject that points to it. That subject may be a blank node too, so the nodes form trees,
 * and the root of each tree is a record. A node that no subject points to, or that several do, is a root itself.
 * So is one node of each cycle. The trees can be larger than the memory, so SQLite follows them.
 *
 * A label means nothing outside its entry, so here a node is named `_:ENTRY.LABEL`.
 */
import { hash } from 'node:crypto';
import { isBlank, sharedLabel, type Triple } from '@accession/records';
import type { Scratch } from './scratch.ts';

/**
 * A row for each blank node that is pointed to. Its `parent` is the one subject that points to it, or NULL where
 * several do. Its `root` is the subject of the record that it belongs to, once that is known.
 */
export const BLANK_NODE_SCHEMA = `
  CREATE TABLE link (id INTEGER PRIMARY KEY, node TEXT UNIQUE, parent TEXT, root TEXT);
  CREATE INDEX link_by_parent ON link (parent)`;

const INSERT = `
  INSERT INTO link (id, node, parent) SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?) WHERE true
  ON CONFLICT (node) DO UPDATE SET parent = NULL WHERE parent <> excluded.parent`;

/**
 * Gives a root to the nodes that `first` selects, and to all that hang from them. For an UPDATE, SQLite would
 * go through every link each time.
 */
function statementToRoot(first: string): string {
  return `
    WITH RECURSIVE owned (node, root) AS (
      ${first} UNION ALL SELECT link.node, owned.root FROM owned JOIN link ON link.parent = owned.node
    )
    INSERT INTO link (node, root) SELECT node, root FROM owned WHERE true
    ON CONFLICT (node) DO UPDATE SET root = excluded.root`;
}

const ROOT_TREES = statementToRoot(`
  SELECT node, parent FROM link WHERE id BETWEEN ? AND ? AND parent IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM link AS above WHERE above.node = link.parent AND above.parent IS NOT NULL)`);

const ROOT_UNDER_NODE = statementToRoot('SELECT node, parent FROM link WHERE parent = ?');

// Going up from a node that has no root leads into a cycle, so the last new node on the way lies on it.
const NODE_ON_CYCLE = `
  WITH RECURSIVE above (node) AS (
    SELECT node FROM link WHERE id = ? AND parent IS NOT NULL AND root IS NULL
    UNION SELECT link.parent FROM above JOIN link USING (node)
  )
  SELECT node FROM above ORDER BY row_number() OVER () DESC LIMIT 1`;

const SHARED_AMONG = `
  SELECT json_quote(node) AS value FROM json_each(?) AS given CROSS JOIN link ON node = given.value
  WHERE link.parent IS NULL`;

const SHARE_IF_PARENTS_DIFFER = `
  UPDATE link SET parent = NULL WHERE node = ?2
    AND EXISTS (SELECT 1 FROM link AS other WHERE other.node = ?1 AND other.parent IS NOT link.parent)`;

const MOVE_OWNED_RUNS = `
  UPDATE run SET record = link.root FROM link
  WHERE link.id BETWEEN ? AND ? AND link.root IS NOT NULL AND run.record = link.node`;

const IDS_AT_ONCE = 10_000;

/** The triple with the entry's number in the names of its blank nodes. */
export function withNodesOfEntry(triple: Triple, entry: number): Triple {
  if (!isBlank(triple.subject) && !isBlank(triple.object)) return triple;
  const named = (term: string): string => (isBlank(term) ? `_:${entry}.${term.slice(2)}` : term);
  return { ...triple, subject: named(triple.subject), object: named(triple.object) };
}

/** Finds the record that each blank node of a delivery belongs to. */
export class BlankNodes {
  readonly #scratch: Scratch;
  #links = 0;

  constructor(scratch: Scratch) {
    this.#scratch = scratch;
  }

  get linkCount(): number {
    return this.#links;
  }

  addLink(parent: string, node: string): void {
    this.#scratch.insert(INSERT, [++this.#links, node, parent]);
  }

  takeBackTo(linkCount: number): void {
    if (linkCount < this.#links) this.#scratch.database.run('DELETE FROM link WHERE id > ?', linkCount);
  }

  renameParent(node: string, same: string): void {
    this.#scratch.database.run('UPDATE link SET parent = ? WHERE parent = ?', same, node);
  }

  /** What points to the node points to `same` from now on. Rename all parents first. */
  mergeLinks(node: string, same: string): void {
    const { database } = this.#scratch;
    database.run(SHARE_IF_PARENTS_DIFFER, node, same);
    database.run('UPDATE OR IGNORE link SET node = ? WHERE node = ?', same, node);
    database.run('DELETE FROM link WHERE node = ?', node);
  }

  /** Gives the runs of each owned node to the root of its tree. Call it once every link is added. */
  async moveRunsToOwners(): Promise<void> {
    for await (const range of this.#idRanges()) this.#scratch.database.run(ROOT_TREES, ...range);
    const rootless = 'SELECT id FROM link WHERE id > ? AND parent IS NOT NULL AND root IS NULL ORDER BY id';
    for await (const page of this.#scratch.pages<[number]>(rootless, 0)) {
      for (const [id] of page) this.#openCycleAbove(id);
    }
    for await (const range of this.#idRanges()) this.#scratch.database.run(MOVE_OWNED_RUNS, ...range);
  }

  /** Those of the nodes that belong to no one record. */
  sharedAmong(nodes: readonly string[]): Set<string> {
    if (nodes.length === 0) return new Set();
    return new Set(this.#scratch.list<string>(SHARED_AMONG, JSON.stringify(nodes)));
  }

  /** A shared node's label in the catalogue. It is made of its entry's content, so other entries do not change it. */
  lastingLabelOf(node: string): string {
    const dot = node.indexOf('.');
    const entry = this.#scratch.database.get('SELECT digest, copy FROM entry WHERE id = ?', Number(node.slice(2, dot)));
    return sharedLabel(hash('sha256', JSON.stringify([entry, node.slice(dot + 1)])));
  }

  /** The ids of all links, in ranges small enough for one statement. */
  async *#idRanges(): AsyncGenerator<[first: number, last: number]> {
    for (let first = 1; first <= this.#links; first += IDS_AT_ONCE) {
      yield [first, first + IDS_AT_ONCE - 1];
      await this.#scratch.turn();
    }
  }

  /** Nodes that only point to each other belong to no subject, so one of them becomes a record that owns the rest. */
  #openCycleAbove(id: number): void {
    const { database } = this.#scratch;
    const [node] = database.get<[string]>(NODE_ON_CYCLE, id) ?? [];
    if (node === undefined) return;
    database.run('UPDATE link SET parent = NULL WHERE node = ?', node);
    database.run(ROOT_UNDER_NODE, node);
  }
}
