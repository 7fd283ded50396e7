/*
 * The exact texts of the records, in a graph of their own. Stores rewrite literals and refuse long ones, so a
 * record is packed (deflate, then base64) and cut into pieces:
 *
 *   <held:hash of key>  :key "sortable key" ;  :text "version count piece" ;  :more "version number piece", … ;
 *                       :foundBy <key:hash of source and match key>, …
 *
 * A version's `:text` is written after its other pieces, and the old version is removed after that. So a reader
 * finds a whole version at every moment, also after a crash.
 *
 * A store may cut an answer short without saying so, and a record that is missing for that reason must not pass for
 * one that is not held. So a lookup asks with OPTIONAL, which gives a row for every IRI that it names, held or not.
 * An IRI with no row is asked for again.
 */
import { Readable } from 'node:stream';
import { type Format, keysOfText, MOST_SHARING, type RecordKey } from '@accession/records';
import type { Change, FoundRecord, HeldRecord, Lookup, RecordFilter } from '../catalogue.ts';
import { SelectQuery } from '../sparql/select-query.ts';
import { Selector } from '../sparql/selector.ts';
import type { Row } from '../sparql/store.ts';
import { dataOperations, REQUESTS_AT_ONCE } from './requests.ts';
import type { SparqlEndpoint } from './sparql-endpoint.ts';
import { hexOf, keyIri, keyIrisOf, MATCH_IRI, pack, sortable, subjectOf, unpack } from './stored-record.ts';
import type { Update } from './updates.ts';

const KEY = '<urn:accession:store:key>';
const TEXT = '<urn:accession:store:text>';
const MORE = '<urn:accession:store:more>';
const FOUND_BY = '<urn:accession:store:foundBy>';
const RECORDS_PER_REQUEST = 200;
const FEWEST_PER_LOOKUP = 50;
const RECORDS_PER_WRITE = 500;

export class TextGraph {
  readonly #endpoint: SparqlEndpoint;
  readonly #selector: Selector;
  readonly #graph: string;

  constructor(endpoint: SparqlEndpoint, graph: string) {
    this.#endpoint = endpoint;
    this.#selector = new Selector(endpoint);
    this.#graph = graph;
  }

  async get(source: string, keys: readonly RecordKey[]): Promise<(string | null)[]> {
    const records = await this.#readAll(keys.map((key) => subjectOf(sortable(source, key))));
    return records.map((held) => held?.text ?? null);
  }

  async find(source: string, lookups: readonly Lookup[]): Promise<FoundRecord[][]> {
    const iris = lookups.map((lookup) =>
      'by' in lookup ? keyIri(source, lookup.by, lookup.key) : subjectOf(sortable(source, lookup)),
    );
    const mostHolders = new Map<string, number>();
    for (const [index, lookup] of lookups.entries()) {
      if ('by' in lookup) mostHolders.set(iris[index] ?? '', lookup.by === 'number' ? MOST_SHARING : Infinity);
    }
    const holders = await this.#holdersOf(mostHolders);
    const subjects = iris.map((iri) => (mostHolders.has(iri) ? (holders.get(iri) ?? []) : [iri]));
    const records = await this.#readAll(subjects.flat());
    return subjects.map(({ length }) => byId(records.splice(0, length)));
  }

  async *groupsWithSameKey(): AsyncIterable<FoundRecord[]> {
    const pattern = `GRAPH <${this.#graph}> { ?held ${FOUND_BY} ?key } FILTER(STRSTARTS(STR(?key), "${MATCH_IRI}"))`;
    const shared = `SELECT ?key { { SELECT ?key (COUNT(*) AS ?records) { ${pattern} } GROUP BY ?key } FILTER(?records > 1) }`;
    const keys = (await this.#selector.all(new SelectQuery(shared))).map(({ key }) => `<${key?.value}>`);
    const holders = await this.#holdersOf(new Map(keys.map((key) => [key, Infinity])));
    for (const subjects of holders.values()) yield byId(await this.#readAll(subjects));
  }

  /** Lets the MARC records that format 1 stored be found by their keys. */
  async addMissingKeys(update: Update): Promise<void> {
    const pattern = `${this.#keys({ format: 'marc' })} FILTER NOT EXISTS { GRAPH <${this.#graph}> { ?held ${FOUND_BY} ?key } }`;
    for (;;) {
      const { rows } = await this.#endpoint.query(`SELECT ?held { ${pattern} } LIMIT ${10 * RECORDS_PER_REQUEST}`);
      const statements: string[] = [];
      for (const record of await this.#readAll(rows.map(({ held }) => `<${held?.value}>`))) {
        if (record) statements.push(...keyStatements(record));
      }
      if (statements.length === 0) return;
      for (const operation of dataOperations('INSERT', this.#graph, statements)) await update(operation);
    }
  }

  async *records(source: string | undefined, format?: Format): AsyncIterable<HeldRecord> {
    for await (const records of mapAhead(this.#listSubjects({ source, format }), (batch) => this.#read(batch))) {
      for (const record of records) if (record) yield record;
    }
  }

  count(filter: RecordFilter): Promise<number> {
    return this.#selector.count(`SELECT (COUNT(*) AS ?count) WHERE { ${this.#keys(filter)} }`);
  }

  async holdsAny(source: string): Promise<boolean> {
    return (await this.#endpoint.query(`SELECT ?held WHERE { ${this.#keys({ source })} } LIMIT 1`)).rows.length > 0;
  }

  async apply(source: string, changes: readonly Change[], update: Update): Promise<void> {
    const kept: string[] = [];
    for (const batch of batchesOf(changes, RECORDS_PER_WRITE)) {
      const writes = batch.map((change) => textWriteOf(source, change));
      for (const statements of [writes.flatMap(({ more }) => more), writes.flatMap(({ head }) => head)]) {
        for (const operation of dataOperations('INSERT', this.#graph, statements)) await update(operation);
      }
      kept.push(...writes.flatMap((write) => write.kept ?? []));
    }
    for (const batch of batchesOf(kept)) {
      const held = `GRAPH <${this.#graph}> { ?held ?p ?o }`;
      const where = `VALUES (?held ?version ?key ?foundBy) { ${batch.join(' ')} }
        ${held} FILTER(!STRSTARTS(STR(?o), ?version) && STR(?o) != ?key && !CONTAINS(?foundBy, STR(?o)))`;
      await update({ verb: 'DELETE', quads: held, where });
    }
  }

  #keys({ source, format }: RecordFilter): string {
    const ofSource = source === undefined ? '' : `FILTER(STRSTARTS(?accessionKey, "${hexOf(source)}-"))`;
    const ofFormat = format === undefined ? '' : `FILTER(CONTAINS(?accessionKey, "-${format}-"))`;
    return `GRAPH <${this.#graph}> { ?held ${KEY} ?accessionKey } ${ofSource} ${ofFormat}`;
  }

  /** The subjects of the records, in order and in batches. */
  async *#listSubjects(filter: RecordFilter): AsyncIterable<string[]> {
    for await (const rows of this.#selector.rowsByKey('', this.#keys(filter))) {
      yield* batchesOf(rows.map((row) => subjectOf(row.accessionKey?.value ?? '')));
    }
  }

  /** The subjects of the records that have each key. A key that more records have than its limit allows is left out. */
  async #holdersOf(limits: ReadonlyMap<string, number>): Promise<Map<string, string[]>> {
    const pattern = `GRAPH <${this.#graph}> { ?held ${FOUND_BY} ?asked }`;
    const readRows = async (batch: readonly string[]): ReturnType<Selector['all']> => {
      const counts = await this.#rowForEach(batch, '(COUNT(?held) AS ?records)', pattern, 'GROUP BY ?asked');
      const countOf = (key: string): number => Number(counts.get(key)?.records?.value);
      const wanted = batch.filter((key) => countOf(key) > 0 && countOf(key) <= (limits.get(key) ?? 0));
      if (wanted.length === 0) return [];
      const query = new SelectQuery(`SELECT ?asked ?held { VALUES ?asked { ${wanted.join(' ')} } ${pattern} }`);
      const total = wanted.reduce((sum, key) => sum + countOf(key), 0);
      return this.#selector.all(query, total);
    };
    const holders = new Map<string, string[]>();
    for await (const rows of mapAhead(lookupBatchesOf([...limits.keys()]), readRows)) {
      for (const { asked, held } of rows) {
        holders.set(`<${asked?.value}>`, [...(holders.get(`<${asked?.value}>`) ?? []), `<${held?.value}>`]);
      }
    }
    return holders;
  }

  async #readAll(subjects: readonly string[]): Promise<(FoundRecord | null)[]> {
    const records: (FoundRecord | null)[] = [];
    for await (const batch of mapAhead(lookupBatchesOf(subjects), (some) => this.#read(some))) records.push(...batch);
    return records;
  }

  /** One batch of records, with `null` for each that is not held. */
  async #read(subjects: readonly string[]): Promise<(FoundRecord | null)[]> {
    const heads = await this.#headsOf(subjects);
    const records: (FoundRecord | null)[] = [];
    for (const subject of subjects) records.push(await this.#assemble(subject, heads.get(subject)));
    return records;
  }

  /** While a record is being replaced it has two first pieces. Either will do. */
  #headsOf(subjects: readonly string[]): Promise<Map<string, Row>> {
    // The IF hides the predicate from Virtuoso's planner. While the graph grows its statistics are out of date, and it
    // would read all the texts for each request.
    const pattern = `GRAPH <${this.#graph}> { ?asked ?p ?piece } FILTER(IF(?p = ${TEXT}, 1, 0) = 1)`;
    return this.#rowForEach(subjects, '?piece', pattern);
  }

  async #assemble(subject: string, row: Row | undefined, tries = 3): Promise<FoundRecord | null> {
    if (!row?.piece) return null;
    const head = pieceOf(row);
    if (head.number === 1) return unpack(head.part);
    const query = new SelectQuery(`SELECT ?piece { GRAPH <${this.#graph}> { ${subject} ${MORE} ?piece } }`);
    const more = (await this.#selector.all(query)).map(pieceOf);
    const own = more.filter(({ version }) => version === head.version).sort((a, b) => a.number - b.number);
    if (own.length === head.number - 1) return unpack([head, ...own].map(({ part }) => part).join(''));
    if (tries === 1) throw new Error(`${this.#endpoint.name} has lost pieces of ${subject} in <${this.#graph}>`);
    // Pieces are missing because the record is being replaced, so its new version is read.
    return this.#assemble(subject, (await this.#headsOf([subject])).get(subject), tries - 1);
  }

  /** One row for each IRI, whether or not the pattern matches it as `?asked`. */
  async #rowForEach(
    iris: readonly string[],
    columns: string,
    pattern: string,
    grouping = '',
  ): Promise<Map<string, Row>> {
    const found = new Map<string, Row>();
    for (let left = [...new Set(iris)]; left.length > 0; ) {
      const asked = `VALUES ?asked { ${left.join(' ')} }`;
      const query = `SELECT ?asked ${columns} { ${asked} OPTIONAL { ${pattern} } } ${grouping}`;
      for (const row of (await this.#endpoint.query(query)).rows) found.set(`<${row.asked?.value}>`, row);
      const unanswered = left.filter((iri) => !found.has(iri));
      if (unanswered.length === left.length) throw new Error(`${this.#endpoint.name} gives no row for ${left[0]}`);
      left = unanswered;
    }
    return found;
  }
}

interface Piece {
  readonly version: string;
  readonly number: number;
  readonly part: string;
}

/** What one change writes, in the order of writing. */
interface TextWrite {
  readonly more: readonly string[];
  readonly head: readonly string[];
  /** A row of values that says what stays when the old version is removed. A new record has none. */
  readonly kept: string | undefined;
}

function textWriteOf(source: string, change: Change): TextWrite {
  const key = sortable(source, change);
  const subject = subjectOf(key);
  if (change.after === null) return { more: [], head: [], kept: `(${subject} "nothing" "" "")` };
  const { format, id, after: text, keys = keysOfText(format, text) } = change;
  const record = { source, format, id, text, keys };
  const { version, parts } = pack(record);
  return {
    more: parts.slice(1).map((part, at) => `${subject} ${MORE} "${version} ${at + 1} ${part}"`),
    head: [`${subject} ${TEXT} "${version} ${parts.length} ${parts[0]}" ; ${KEY} "${key}"`, ...keyStatements(record)],
    kept: change.before === null ? undefined : `(${subject} "${version} " "${key}" "${keyIrisOf(record).join('')}")`,
  };
}

function pieceOf({ piece }: Row): Piece {
  const [version = '', number, part = ''] = piece?.value.split(' ') ?? [];
  return { version, number: Number(number), part };
}

function byId(records: readonly (FoundRecord | null)[]): FoundRecord[] {
  return records.filter((record) => record !== null).sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** Gives the results in order, and has the next few under way meanwhile. */
function mapAhead<T, R>(items: Iterable<T> | AsyncIterable<T>, read: (item: T) => Promise<R>): AsyncIterable<R> {
  return Readable.from(items).map(read, { concurrency: REQUESTS_AT_ONCE });
}

function keyStatements(record: FoundRecord): string[] {
  return keyIrisOf(record).map((iri) => `${subjectOf(sortable(record.source, record))} ${FOUND_BY} ${iri}`);
}

/** The caller waits for a lookup, so even a short one is divided in two, and the store uses two cores for it. */
function lookupBatchesOf(iris: readonly string[]): string[][] {
  const half = Math.max(Math.ceil(iris.length / 2), FEWEST_PER_LOOKUP);
  return [...batchesOf(iris, Math.min(half, RECORDS_PER_REQUEST))];
}

function* batchesOf<T>(items: readonly T[], size = RECORDS_PER_REQUEST): Iterable<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
