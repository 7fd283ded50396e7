/*
 * A dump of N-Triples may be split between any two lines, so one blank node can stand in several entries. But separate
 * documents use the same labels for different nodes. The labels that occur in several entries show which it is:
 *
 * - A label is torn where one entry only points to it and another only describes it. That speaks for a split.
 * - A label is reused where several entries point to it and several describe it, or where entries begin alike with it,
 *   as documents do whose labels are counted from the start. That speaks for separate documents.
 *
 * The entries are parts of one dump if no label is reused, or more are torn. Otherwise they stay apart, and if any label
 * is torn all the same, the records that it may join are rejected.
 */
import { isBlank, type Note, type Triple } from '@accession/records';
import type { BlankNodes } from './blank-nodes.ts';
import type { Scratch } from './scratch.ts';

/**
 * `mention` says whether an entry describes a label, and whether it points to it. `joined` gives for a node the node that
 * it is the same as, or NULL where that cannot be told.
 */
export const SPLIT_SCHEMA = `
  CREATE TABLE mention (
    label TEXT, entry INTEGER, described INTEGER, pointed INTEGER, PRIMARY KEY (label, entry)) WITHOUT ROWID;
  CREATE TABLE joined (node TEXT PRIMARY KEY, same TEXT) WITHOUT ROWID`;

const MENTION = `
  INSERT INTO mention SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?) WHERE true
  ON CONFLICT DO UPDATE SET described = described OR excluded.described, pointed = pointed OR excluded.pointed`;
const DESCRIBED = "SELECT offset, record FROM run WHERE offset > ? AND +record GLOB '_:*' ORDER BY offset";
const POINTED_TO = 'SELECT id, node FROM link WHERE id > ? ORDER BY id';

const IN_SEVERAL = `
  SELECT label, json_group_array(json_object('entry', entry, 'described', described, 'pointed', pointed))
  FROM mention WHERE label > ? GROUP BY label HAVING count(*) > 1 ORDER BY label`;
const JOINED = 'SELECT node, same FROM joined WHERE node > ? AND same IS NOT NULL ORDER BY node';
const JOINED_AMONG = `
  SELECT json_array(node, same) AS value FROM json_each(?) AS given CROSS JOIN joined ON node = given.value`;

/** Only a node that an entry gives a label can be meant by another. */
const LABELLED = /^_:(\d+)\.(\d+-.+)$/;
const MOST_PREDICATES = 20;

const JOINED_NOTE: Note = {
  kind: 'blank-node-joined',
  text: 'it has a blank node whose label stands in several files, which were taken for parts of one dump',
};
const IN_DOUBT =
  'ambiguous: the label of one of its blank nodes stands in several files, which look partly like one dump and partly ' +
  'like separate documents. Join the parts of each dump into one file';

interface Mention {
  readonly entry: number;
  readonly described: 0 | 1;
  readonly pointed: 0 | 1;
}

/** Joins the blank nodes of a dump that comes in several entries. Its nodes are named `_:ENTRY.LABEL`. */
export class SplitDump {
  readonly #scratch: Scratch;
  readonly #blankNodes: BlankNodes;
  /** For each entry of N-Triples that has blank nodes, the first one, and the predicates that describe it. */
  readonly #beginnings = new Map<number, { readonly node: string; readonly predicates: Set<string> }>();
  #hasJoined = false;

  constructor(scratch: Scratch, blankNodes: BlankNodes) {
    this.#scratch = scratch;
    this.#blankNodes = blankNodes;
  }

  noteLine(entry: number, { subject, predicate, object }: Triple): void {
    if (!isBlank(subject) && !isBlank(object)) return;
    const first = this.#beginnings.get(entry) ?? { node: isBlank(subject) ? subject : object, predicates: new Set() };
    if (first.node === subject && first.predicates.size < MOST_PREDICATES) first.predicates.add(predicate);
    this.#beginnings.set(entry, first);
  }

  takeBack(entry: number): void {
    this.#beginnings.delete(entry);
  }

  /** Call it once every entry is read, and before the blank nodes get their roots. */
  async join(): Promise<void> {
    if (this.#beginnings.size < 2) return;
    await this.#noteMentions(DESCRIBED, 1, 0);
    await this.#noteMentions(POINTED_TO, 0, 1);
    let [torn, reused] = [0, 0];
    for await (const [label, mentions] of this.#labelsInSeveral()) {
      if (isTorn(mentions)) torn += 1;
      if (this.#isReused(label, mentions)) reused += 1;
    }
    if (reused > 0 && torn === 0) return;
    const isOneDump = reused === 0 || torn > reused;
    for await (const [label, mentions] of this.#labelsInSeveral()) {
      if (!isOneDump && areAllAlike(mentions)) continue;
      const nodes = mentions.map(({ entry }) => `_:${entry}.${label}`);
      for (const node of nodes) this.#noteSame(node, isOneDump ? (nodes[0] ?? node) : null);
    }
    for await (const page of this.#scratch.pages<[string, string]>(JOINED, '')) {
      for (const [node, same] of page) if (node !== same) this.#blankNodes.mergeLinks(node, same);
    }
  }

  /** The triples with one name for each node, or with a flaw where that is in doubt. */
  renamed(triples: Triple[]): Triple[] {
    const nodes = this.#hasJoined ? triples.flatMap(({ subject, object }) => [subject, object]).filter(isBlank) : [];
    if (nodes.length === 0) return triples;
    const same = new Map(this.#scratch.list<[string, string | null]>(JOINED_AMONG, JSON.stringify(nodes)));
    return triples.map((triple) => {
      const [subject, object] = [same.get(triple.subject), same.get(triple.object)];
      if (subject === null || object === null) return { flaw: IN_DOUBT, ...triple };
      if (!subject && !object) return triple;
      const notes = [...(triple.notes ?? []), JOINED_NOTE];
      return { ...triple, subject: subject ?? triple.subject, object: object ?? triple.object, notes };
    });
  }

  async #noteMentions(nodes: string, described: 0 | 1, pointed: 0 | 1): Promise<void> {
    for await (const page of this.#scratch.pages<[number, string]>(nodes, -1)) {
      for (const [, node] of page) {
        const [, entry, label] = LABELLED.exec(node) ?? [];
        if (label && this.#beginnings.has(Number(entry)))
          this.#scratch.insert(MENTION, [label, Number(entry), described, pointed]);
      }
    }
  }

  async *#labelsInSeveral(): AsyncGenerator<[string, Mention[]]> {
    for await (const page of this.#scratch.pages<[string, string]>(IN_SEVERAL, '')) {
      for (const [label, mentions] of page) yield [label, JSON.parse(mentions)];
    }
  }

  #isReused(label: string, mentions: readonly Mention[]): boolean {
    const count = (role: 'described' | 'pointed'): number => mentions.filter((mention) => mention[role]).length;
    if (count('described') > 1 && count('pointed') > 1) return true;
    const beginnings = mentions.flatMap(({ entry }) => {
      const first = this.#beginnings.get(entry);
      return first?.node === `_:${entry}.${label}` ? first : [];
    });
    const predicates = beginnings.flatMap((first) => [...first.predicates]);
    return beginnings.length > 1 && (areAllAlike(mentions) || new Set(predicates).size < predicates.length);
  }

  #noteSame(node: string, same: string | null): void {
    const { database } = this.#scratch;
    this.#hasJoined = true;
    database.run('INSERT INTO joined VALUES (?, ?)', node, same);
    if (same === null || same === node) return;
    database.run('UPDATE run SET record = ? WHERE record = ?', same, node);
    this.#blankNodes.renameParent(node, same);
  }
}

function isTorn(mentions: readonly Mention[]): boolean {
  return mentions.some(({ described }) => !described) && mentions.some(({ pointed }) => !pointed);
}

/** Whether every entry does the same with the label: describes it, points to it, or both. */
function areAllAlike(mentions: readonly Mention[]): boolean {
  return new Set(mentions.map(({ described, pointed }) => `${described}${pointed}`)).size === 1;
}
