/*
 * A delivery may speak of a subject anywhere, and may be larger than the memory. So its triples wait on disk.
 *
 * 1. While the entries are read, their triples are sorted into runs, which each have one subject (`RdfRuns`).
 * 2. When all are read, the blank nodes of a split dump are joined (`SplitDump`), and the runs of each blank node are
 *    moved to the subject that owns it (`BlankNodes`). Of a record that OAI-PMH gave twice, the earlier runs are dropped.
 * 3. The runs of each record are read together, and become one item (`RdfItems`).
 */
import { isBlank, type Triple } from '@accession/records';
import { BLANK_NODE_SCHEMA, BlankNodes, withNodesOfEntry } from './blank-nodes.ts';
import type { UnnumberedItem } from './item-list.ts';
import { RdfItems } from './rdf-items.ts';
import { RdfRuns, RUN_SCHEMA } from './rdf-runs.ts';
import type { Scratch } from './scratch.ts';
import { SPLIT_SCHEMA, SplitDump } from './split-dump.ts';

/** `harvested` has the offsets of the first and the last run of each OAI-PMH record. */
export const RDF_SCHEMA = `${RUN_SCHEMA}; ${BLANK_NODE_SCHEMA}; ${SPLIT_SCHEMA};
  CREATE TABLE harvested (last INTEGER PRIMARY KEY, first INTEGER, oai TEXT, subject TEXT);
  CREATE INDEX harvested_by_oai ON harvested (oai, subject);
  CREATE TABLE entry (id INTEGER PRIMARY KEY, name TEXT, digest TEXT, copy INTEGER);
  CREATE INDEX entry_by_digest ON entry (digest)`;

// Two entries with the same bytes still have blank nodes of their own, so copies are counted.
const INSERT_ENTRY = `
  INSERT INTO entry SELECT ?1, ?2, ?3, coalesce((SELECT copy + 1 FROM entry WHERE digest = ?3 ORDER BY id DESC LIMIT 1), 0)`;

const INSERT_HARVESTED = `
  INSERT INTO harvested SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?)`;

const HARVESTED_AGAIN = `
  SELECT last, first FROM harvested AS own WHERE last > ? AND EXISTS (
    SELECT 1 FROM harvested AS later WHERE (later.oai, later.subject) = (own.oai, own.subject) AND later.last > own.last)
  ORDER BY last`;

// A blank node that is a record of its own may belong to a neighbour that has no named subject.
const DROP_RUNS = "DELETE FROM run WHERE offset BETWEEN ?2 AND ?1 AND +record NOT GLOB '_:*'";

/** Turns a delivery's triples, from whatever entry and in whatever order, into records. */
export class RdfGrouping {
  readonly #scratch: Scratch;
  readonly #runs: RdfRuns;
  readonly #blankNodes: BlankNodes;
  readonly #splitDump: SplitDump;
  readonly #items: RdfItems;
  /** The number of the entry that is being read. */
  #entry = 0;
  /** Its first run, and how many links to blank nodes there were before it. */
  #entryStart: { readonly offset: number; readonly links: number } | undefined;
  /** The runs so far of the OAI-PMH record that is being read. */
  #harvested: { readonly first: number; readonly last: number } | undefined;

  constructor(scratch: Scratch, maxRecordBytes: number) {
    this.#scratch = scratch;
    this.#runs = new RdfRuns(scratch);
    this.#blankNodes = new BlankNodes(scratch);
    this.#splitDump = new SplitDump(scratch, this.#blankNodes);
    this.#items = new RdfItems(this.#blankNodes, this.#splitDump, maxRecordBytes);
  }

  /** Adds to the entry that is being read, which `keepEntry` or `takeBackEntry` then ends. */
  add(triples: readonly Triple[], areLines = false): void {
    let start = 0;
    // The triple that has the identifier is the last of its OAI-PMH record.
    triples.forEach(({ oaiId, subject }, index) => {
      if (oaiId === undefined) return;
      this.#addRuns(triples.slice(start, index + 1), areLines);
      const { first, last } = this.#harvested ?? { first: 0, last: 0 };
      this.#scratch.insert(INSERT_HARVESTED, [last, first, oaiId, subject]);
      [this.#harvested, start] = [undefined, index + 1];
    });
    this.#addRuns(triples.slice(start), areLines);
  }

  keepEntry(name: string | null, digest: string): void {
    this.#scratch.database.run(INSERT_ENTRY, this.#entry++, JSON.stringify(name), digest);
    [this.#entryStart, this.#harvested] = [undefined, undefined];
  }

  takeBackEntry(): void {
    if (!this.#entryStart) return;
    this.#runs.takeBackFrom(this.#entryStart.offset);
    this.#blankNodes.takeBackTo(this.#entryStart.links);
    this.#splitDump.takeBack(this.#entry);
    this.#scratch.database.run('DELETE FROM harvested WHERE last >= ?', this.#entryStart.offset);
    [this.#entryStart, this.#harvested] = [undefined, undefined];
  }

  /** Each record stands where the delivery first spoke of it. */
  async *items(): AsyncGenerator<UnnumberedItem> {
    await this.#splitDump.join();
    await this.#blankNodes.moveRunsToOwners();
    await this.#dropEarlierVersions();
    let last = { entry: -1, name: null as string | null, number: 0 };
    for await (const records of this.#runs.gather()) {
      for (const record of records) {
        if (record.entry !== last.entry) last = { entry: record.entry, name: this.#nameOf(record.entry), number: 0 };
        yield this.#items.itemOf(record, { entry: last.name, number: ++last.number });
      }
    }
  }

  #addRuns(triples: readonly Triple[], areLines: boolean): void {
    const links = this.#blankNodes.linkCount;
    const runs = new Map<string, Triple[]>();
    let current: Triple[] = [];
    for (const given of triples) {
      const triple = withNodesOfEntry(given, this.#entry);
      if (triple.subject !== current[0]?.subject) {
        current = runs.get(triple.subject) ?? [];
        runs.set(triple.subject, current);
      }
      current.push(triple);
      if (isBlank(triple.object)) this.#blankNodes.addLink(triple.subject, triple.object);
      if (areLines) this.#splitDump.noteLine(this.#entry, triple);
    }
    for (const [subject, run] of runs) {
      const offset = this.#runs.add(subject, run, this.#entry);
      this.#entryStart ??= { offset, links };
      this.#harvested = { first: this.#harvested?.first ?? offset, last: offset };
    }
  }

  /** A record that changes during a harvest comes twice, and only its later version counts. */
  async #dropEarlierVersions(): Promise<void> {
    for await (const page of this.#scratch.pages<[number, number]>(HARVESTED_AGAIN, -1)) {
      for (const range of page) this.#scratch.database.run(DROP_RUNS, ...range);
    }
  }

  #nameOf(entry: number): string | null {
    const [name = 'null'] = this.#scratch.database.get<[string]>('SELECT name FROM entry WHERE id = ?', entry) ?? [];
    return JSON.parse(name);
  }
}
