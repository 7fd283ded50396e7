/*
 * A delivery may speak of a subject anywhere, and may be larger than the memory. So its triples wait on disk.
 *
 * 1. While entries are read, each piece of triples is sorted into runs. A run is some triples of one subject. It goes
 *    into the spool, and a row of the table `run` says where it is and which record it belongs to.
 * 2. When all is read, the blank nodes of a split dump are joined, and the runs of each blank node are moved to the
 *    subject that owns it.
 * 3. The first run of each record is then taken in order, and put together with its later runs.
 *
 * Most runs have no blank node, note or flaw, and are all that is said of their subject. Such a plain run is spooled as
 * the text of a record, so that step 3 has nothing left to do. Any other run is spooled as JSON.
 */
import { hash } from 'node:crypto';
import type { Position } from '@accession/jobs';
import {
  flatRecordOf,
  hasScheme,
  inOaiRecord,
  isBlank,
  limitPassedBy,
  type Note,
  oaiIdStatedBy,
  originalOf,
  originalOfLines,
  pack,
  rdfId,
  rdfRecordOf,
  sharedLabel,
  type Triple,
  triplesIn,
  whyRdfIsTooLarge,
} from '@accession/records';
import { BLANK_NODE_SCHEMA, BlankNodes } from './blank-nodes.ts';
import type { UnnumberedItem } from './item-list.ts';
import type { Scratch } from './scratch.ts';
import { SPLIT_SCHEMA, SplitDump } from './split-dump.ts';
import type { Span } from './spool.ts';

/**
 * A run's `record` is its subject at first, and later the subject that owns it. Its `place` among the runs of that
 * record is only, first or later. `harvested` has the offsets of the first
 * and the last run of each OAI-PMH record.
 */
export const RDF_SCHEMA = `${BLANK_NODE_SCHEMA}; ${SPLIT_SCHEMA};
  CREATE TABLE run (offset INTEGER PRIMARY KEY, length INTEGER, record TEXT, entry INTEGER, place TEXT DEFAULT 'only');
  CREATE INDEX run_by_record ON run (record);
  CREATE TABLE harvested (last INTEGER PRIMARY KEY, first INTEGER, oai TEXT, subject TEXT);
  CREATE INDEX harvested_by_oai ON harvested (oai, subject);
  CREATE TABLE entry (id INTEGER PRIMARY KEY, name TEXT, digest TEXT, copy INTEGER);
  CREATE INDEX entry_by_digest ON entry (digest)`;

const INSERT_RUN = `
  INSERT INTO run (offset, length, record, entry) SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM jsonb_each(?)`;

// Two entries with the same bytes still have blank nodes of their own, so copies are counted.
const INSERT_ENTRY = `
  INSERT INTO entry SELECT ?1, ?2, ?3, coalesce((SELECT copy + 1 FROM entry WHERE digest = ?3 ORDER BY id DESC LIMIT 1), 0)`;

const MOVE_OWNED_RUNS = `
  UPDATE run SET record = link.root FROM link
  WHERE link.id BETWEEN ? AND ? AND link.root IS NOT NULL AND run.record = link.node`;

const INSERT_HARVESTED = `
  INSERT INTO harvested SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?)`;

const HARVESTED_AGAIN = `
  SELECT last, first FROM harvested AS own WHERE last > ? AND EXISTS (
    SELECT 1 FROM harvested AS later WHERE (later.oai, later.subject) = (own.oai, own.subject) AND later.last > own.last)
  ORDER BY last`;

// A blank node that is a record of its own may belong to a neighbour that has no named subject.
const DROP_RUNS = "DELETE FROM run WHERE offset BETWEEN ?2 AND ?1 AND +record NOT GLOB '_:*'";

const WITH_SEVERAL_RUNS = `
  SELECT record, min(offset) FROM run WHERE record > ? GROUP BY record HAVING count(*) > 1 ORDER BY record`;
const MARK_PLACES = `
  UPDATE run SET place = iif(offset = given.value ->> 1, 'first', 'later')
  FROM json_each(?) AS given WHERE record = given.value ->> 0`;

const RUNS_AT_ONCE = 1000;
const FIRST_RUNS = `
  SELECT json_array(offset, length, entry, record, place = 'first') AS value FROM run
  WHERE offset > ? AND place <> 'later' ORDER BY offset LIMIT ${RUNS_AT_ONCE}`;

const LATER_RUNS = `
  SELECT json_array(offset, length) AS value FROM run WHERE record = ? AND offset > ? ORDER BY offset LIMIT ${RUNS_AT_ONCE}`;

const MOST_NOTES = 20;
const NO_IRI: Note = {
  kind: 'no-iri',
  text: 'it is a blank node, so its id is made from its file, and a changed file will make a new record of it',
};

type FirstRun = readonly [...Span, entry: number, subject: string, hasLaterRuns: 0 | 1];

/** What a delivery says of one record. */
interface Said {
  readonly triples: readonly Triple[];
  readonly oaiId: string | undefined;
}

/** Turns a delivery's triples, from whatever entry and in whatever order, into records. */
export class RdfGrouping {
  readonly #scratch: Scratch;
  readonly #blankNodes: BlankNodes;
  readonly #splitDump: SplitDump;
  readonly #maxRecordBytes: number;
  #entry = 0;
  #entryStart: { readonly offset: number; readonly links: number } | undefined;
  #sinceHeader: { readonly first: number; readonly last: number } | undefined;

  constructor(scratch: Scratch, maxRecordBytes: number) {
    this.#scratch = scratch;
    this.#blankNodes = new BlankNodes(scratch);
    this.#splitDump = new SplitDump(scratch, this.#blankNodes);
    this.#maxRecordBytes = maxRecordBytes;
  }

  /** Adds to the entry that is being read, which `keepEntry` or `takeBackEntry` then ends. */
  add(triples: readonly Triple[], areLines = false): void {
    let start = 0;
    // The triple that has the identifier is the last of its OAI-PMH record.
    for (let index = 0; index < triples.length; index++) {
      const { oaiId, subject } = triples[index] as Triple;
      if (oaiId === undefined) continue;
      this.#addRuns(triples.slice(start, index + 1), areLines);
      const { first, last } = this.#sinceHeader ?? { first: 0, last: 0 };
      this.#scratch.insert(INSERT_HARVESTED, [last, first, oaiId, subject]);
      [this.#sinceHeader, start] = [undefined, index + 1];
    }
    this.#addRuns(triples.slice(start), areLines);
  }

  #addRuns(triples: readonly Triple[], areLines: boolean): void {
    const links = this.#blankNodes.mark;
    const runs = new Map<string, Triple[]>();
    let run: Triple[] = [];
    for (const given of triples) {
      const triple = this.#scoped(given);
      if (triple.subject !== run[0]?.subject) {
        run = runs.get(triple.subject) ?? [];
        runs.set(triple.subject, run);
      }
      run.push(triple);
      if (isBlank(triple.object)) this.#blankNodes.addLink(triple.subject, triple.object);
      if (areLines) this.#splitDump.noteLine(this.#entry, triple);
    }
    for (const [subject, run] of runs) {
      const [offset, length] = this.#scratch.spool.append(Buffer.from(textOfRun(run)));
      this.#scratch.insert(INSERT_RUN, [offset, length, subject, this.#entry]);
      this.#entryStart ??= { offset, links };
      this.#sinceHeader = { first: this.#sinceHeader?.first ?? offset, last: offset };
    }
  }

  keepEntry(name: string | null, digest: string): void {
    this.#scratch.database.run(INSERT_ENTRY, this.#entry++, JSON.stringify(name), digest);
    [this.#entryStart, this.#sinceHeader] = [undefined, undefined];
  }

  takeBackEntry(): void {
    if (!this.#entryStart) return;
    this.#scratch.database.run('DELETE FROM run WHERE offset >= ?', this.#entryStart.offset);
    this.#blankNodes.takeBackTo(this.#entryStart.links);
    this.#splitDump.takeBack(this.#entry);
    this.#scratch.database.run('DELETE FROM harvested WHERE last >= ?', this.#entryStart.offset);
    [this.#entryStart, this.#sinceHeader] = [undefined, undefined];
  }

  /** Each record stands where the delivery first spoke of it. */
  async *items(): AsyncGenerator<UnnumberedItem> {
    await this.#splitDump.join();
    await this.#blankNodes.findRoots();
    for await (const range of this.#blankNodes.ranges()) this.#scratch.database.run(MOVE_OWNED_RUNS, ...range);
    // A record that changes during a harvest comes twice, and only its later version counts.
    for await (const page of this.#scratch.pages<[number, number]>(HARVESTED_AGAIN, -1)) {
      for (const range of page) this.#scratch.database.run(DROP_RUNS, ...range);
    }
    for await (const page of this.#scratch.pages<[string, number]>(WITH_SEVERAL_RUNS, '')) {
      this.#scratch.database.run(MARK_PLACES, JSON.stringify(page));
    }

    let [entry, name, number] = [-1, null as string | null, 0];
    for (let after: number | undefined = -1; after !== undefined; await this.#scratch.turn()) {
      const page: FirstRun[] = this.#scratch.list(FIRST_RUNS, after);
      for (const run of page) {
        if (run[2] !== entry) [entry, name, number] = [run[2], this.#nameOf(run[2]), 0];
        yield this.#itemBeginningWith(run, { entry: name, number: ++number });
      }
      after = page[RUNS_AT_ONCE - 1]?.[0];
    }
  }

  #nameOf(entry: number): string | null {
    const [name = 'null'] = this.#scratch.database.get<[string]>('SELECT name FROM entry WHERE id = ?', entry) ?? [];
    return JSON.parse(name);
  }

  #itemBeginningWith([offset, length, , subject, hasLaterRuns]: FirstRun, position: Position): UnnumberedItem {
    const run = this.#read([offset, length]);
    if (!hasLaterRuns && isRecordText(run) && !whyRdfIsTooLarge(run, this.#maxRecordBytes)) {
      return { kind: 'record', position, record: pack({ format: 'rdf', id: rdfId(subject), data: run }), notes: [] };
    }
    const runs = hasLaterRuns ? this.#runsFrom(run, offset, subject) : [run];
    return this.#itemOf(subject, this.#distinctTriples(runs), position);
  }

  #scoped(triple: Triple): Triple {
    if (!isBlank(triple.subject) && !isBlank(triple.object)) return triple;
    const scoped = (term: string): string => (isBlank(term) ? `_:${this.#entry}.${term.slice(2)}` : term);
    return { ...triple, subject: scoped(triple.subject), object: scoped(triple.object) };
  }

  #read(run: Span): string {
    return this.#scratch.spool.read(run).toString();
  }

  *#runsFrom(first: string, offset: number, subject: string): Generator<string> {
    yield first;
    for (let after: number | undefined = offset; after !== undefined; ) {
      const runs: Span[] = this.#scratch.list(LATER_RUNS, subject, after);
      for (const run of runs) yield this.#read(run);
      after = runs[RUNS_AT_ONCE - 1]?.[0];
    }
  }

  /** Gives up as soon as they pass a limit, and tells which. */
  #distinctTriples(runs: Iterable<string>): Said | string {
    const triples = new Map<string, Triple>();
    let bytes = 0;
    let oaiId: string | undefined;
    for (const run of runs) {
      for (const triple of this.#splitDump.renamed(triplesOfRun(run))) {
        if (triple.isOverlong && triple.flaw) return triple.flaw;
        const stated = oaiIdStatedBy(triple);
        oaiId = stated ?? triple.oaiId ?? oaiId;
        if (stated !== undefined) continue;
        const line = `${triple.subject} ${triple.predicate} ${triple.unparsed ?? triple.object} .\n`;
        const seen = triples.get(line);
        if (!seen) bytes += Buffer.byteLength(line);
        if (!seen || triple.flaw || (triple.notes && !seen.flaw)) triples.set(line, triple);
      }
      const reason = limitPassedBy({ bytes, triples: triples.size }, this.#maxRecordBytes);
      if (reason) return reason;
    }
    return { triples: [...triples.values()], oaiId };
  }

  #itemOf(root: string, said: Said | string, position: Position): UnnumberedItem {
    const subject = isBlank(root) ? this.#sharedLabel(root) : root;
    const id = rdfId(subject);
    // A relative IRI does not tell which record was meant.
    const key = isBlank(id) || hasScheme(id) ? ({ format: 'rdf', id } as const) : undefined;
    if (typeof said === 'string') return { kind: 'rejected', position, key, reason: said };
    const { triples, oaiId } = said;
    const badLine = triples.find(({ unparsed }) => unparsed !== undefined)?.flaw;
    if (badLine) {
      // A line that has lost its end runs into the next, which may be all that there is of another record.
      const hidesMore = triples.some(({ unparsed = '' }) => unparsed.split('<').length > 3) && {
        hidesMore: true as const,
      };
      return {
        kind: 'rejected',
        position: { ...position, ...hidesMore },
        key,
        reason: badLine,
        original: originalOfLines(triples),
      };
    }
    const record = { format: 'rdf', id, data: this.#textOf(root, triples) } as const;
    const reason = triples.find(({ flaw }) => flaw)?.flaw;
    if (reason)
      return { kind: 'rejected', position, key, reason, original: inOaiRecord(originalOf(record), oaiId, id) };
    const notes = isBlank(id) ? [...notesOf(triples), NO_IRI] : notesOf(triples);
    return { kind: 'record', position, record: { ...pack(record), ...(oaiId && { oaiId }) }, notes };
  }

  #textOf(root: string, triples: readonly Triple[]): string {
    if (triples.every(isPlain)) return flatRecordOf(triples);
    const shared = this.#blankNodes.sharedAmong(triples.map(({ object }) => object).filter(isBlank));
    if (isBlank(root)) shared.add(root);
    const labels = new Map([...shared].map((node) => [node, this.#sharedLabel(node)]));
    return rdfRecordOf(root, triples, labels);
  }

  /** Made of its entry's content and its label there, so it does not depend on what else was delivered. */
  #sharedLabel(node: string): string {
    const dot = node.indexOf('.');
    const entry = this.#scratch.database.get('SELECT digest, copy FROM entry WHERE id = ?', Number(node.slice(2, dot)));
    return sharedLabel(hash('sha256', JSON.stringify([entry, node.slice(dot + 1)])));
  }
}

function textOfRun(triples: readonly Triple[]): string {
  return triples.every(isPlain) ? flatRecordOf(triples) : JSON.stringify(triples);
}

function triplesOfRun(run: string): Triple[] {
  return isRecordText(run) ? triplesIn(run) : JSON.parse(run);
}

function isRecordText(run: string): boolean {
  return run.startsWith('<');
}

function isPlain(triple: Triple): boolean {
  const { subject, object, notes, flaw, oaiId } = triple;
  return !(notes || flaw || oaiId !== undefined || isBlank(subject) || isBlank(object) || oaiIdStatedBy(triple));
}

function notesOf(triples: readonly Triple[]): Note[] {
  const byText = new Map(triples.flatMap(({ notes = [] }) => notes.map((note) => [note.text, note])));
  return [...byText.values()].slice(0, MOST_NOTES);
}
