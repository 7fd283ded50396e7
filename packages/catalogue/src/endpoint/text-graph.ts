/*
 * The exact texts of the records, in a graph of their own. Stores rewrite literals and refuse long ones, so a
 * record is packed (deflate, then base64) and cut into pieces:
 *
 *   <held:hash of key>  :key "sortable key" ;  :text "version count piece" ;  :more "version number piece", … ;
 *                       :foundBy <key:hash of source and match key>, …
 *
 * A version's `:text` is written after its other pieces, and the old version is removed after that. So a reader
 * finds a whole version at every moment, also after a crash.
 */
import { type Format, keysOfText, MOST_SHARING, type RecordKey } from '@accession/records';
import type { Change, FoundRecord, HeldRecord, Lookup, RecordFilter } from '../catalogue.ts';
import { SelectQuery } from '../sparql/select-query.ts';
import { Selector } from '../sparql/selector.ts';
import { dataOperations } from './requests.ts';
import type { SparqlEndpoint } from './sparql-endpoint.ts';
import { hexOf, keyIri, keyIrisOf, MATCH_IRI, pack, sortable, subjectOf, unpack } from './stored-record.ts';
import type { Update } from './updates.ts';

const KEY = '<urn:accession:store:key>';
const TEXT = '<urn:accession:store:text>';
const MORE = '<urn:accession:store:more>';
const FOUND_BY = '<urn:accession:store:foundBy>';
const RECORDS_PER_REQUEST = 200;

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
    const texts: (string | null)[] = [];
    for await (const held of this.#read(keys.map((key) => subjectOf(sortable(source, key)))))
      texts.push(held?.text ?? null);
    return texts;
  }

  async find(source: string, lookups: readonly Lookup[]): Promise<FoundRecord[][]> {
    const wanted = lookups.map((lookup) => ('by' in lookup ? keyIri(source, lookup.by, lookup.key) : undefined));
    const [numbers, others]: [string[], string[]] = [[], []];
    for (const [index, lookup] of lookups.entries()) {
      if ('by' in lookup) (lookup.by === 'number' ? numbers : others).push(wanted[index] ?? '');
    }
    const subjectsByKey = await this.#subjectsOf([...others, ...(await this.#heldByFew(numbers))]);
    const subjects = lookups.map((lookup, index) =>
      'by' in lookup ? (subjectsByKey.get(wanted[index] ?? '') ?? []) : [subjectOf(sortable(source, lookup))],
    );
    const found = this.#read(subjects.flat())[Symbol.asyncIterator]();
    const results: FoundRecord[][] = [];
    for (const own of subjects) {
      const records: (FoundRecord | null)[] = [];
      for (const _ of own) records.push((await found.next()).value);
      results.push(records.filter((record) => record !== null).sort((a, b) => (a.id < b.id ? -1 : 1)));
    }
    return results;
  }

  async *groupsWithSameKey(): AsyncIterable<FoundRecord[]> {
    const pattern = `GRAPH <${this.#graph}> { ?held ${FOUND_BY} ?key } FILTER(STRSTARTS(STR(?key), "${MATCH_IRI}"))`;
    const shared = `SELECT ?key { { SELECT ?key (COUNT(*) AS ?records) { ${pattern} } GROUP BY ?key } FILTER(?records > 1) }`;
    const keys = (await this.#selector.all(new SelectQuery(shared))).map(({ key }) => `<${key?.value}>`);
    for (const subjects of (await this.#subjectsOf(keys)).values()) {
      const records: FoundRecord[] = [];
      for await (const record of this.#read(subjects)) if (record) records.push(record);
      yield records.sort((a, b) => (a.id < b.id ? -1 : 1));
    }
  }

  /** Lets the MARC records that format 1 stored be found by their keys. */
  async addMissingKeys(update: Update): Promise<void> {
    const pattern = `${this.#keys({ format: 'marc' })} FILTER NOT EXISTS { GRAPH <${this.#graph}> { ?held ${FOUND_BY} ?key } }`;
    for (;;) {
      const { rows } = await this.#endpoint.query(`SELECT ?held { ${pattern} } LIMIT ${10 * RECORDS_PER_REQUEST}`);
      const statements: string[] = [];
      for await (const record of this.#read(rows.map(({ held }) => `<${held?.value}>`))) {
        if (record) statements.push(...keyStatements(record));
      }
      if (statements.length === 0) return;
      for (const operation of dataOperations('INSERT', this.#graph, statements)) await update(operation);
    }
  }

  async *records(source: string | undefined, format?: Format): AsyncIterable<HeldRecord> {
    for await (const rows of this.#selector.rowsByKey('', this.#keys({ source, format }))) {
      for await (const found of this.#read(rows.map((row) => subjectOf(row.accessionKey?.value ?? '')))) {
        if (found) yield found;
      }
    }
  }

  count(filter: RecordFilter): Promise<number> {
    return this.#selector.count(`SELECT (COUNT(*) AS ?count) WHERE { ${this.#keys(filter)} }`);
  }

  async holdsAny(source: string): Promise<boolean> {
    return (await this.#endpoint.query(`SELECT ?held WHERE { ${this.#keys({ source })} } LIMIT 1`)).rows.length > 0;
  }

  async apply(source: string, changes: readonly Change[], update: Update): Promise<void> {
    const [pieces, heads, kept]: [string[], string[], string[]] = [[], [], []];
    for (const change of changes) {
      const key = sortable(source, change);
      const subject = subjectOf(key);
      if (change.after === null) {
        kept.push(`(${subject} "nothing" "" "")`);
        continue;
      }
      const { format, id, after: text, keys = keysOfText(format, text) } = change;
      const record = { source, format, id, text, keys };
      const { version, parts } = pack(record);
      pieces.push(...parts.slice(1).map((part, at) => `${subject} ${MORE} "${version} ${at + 1} ${part}"`));
      heads.push(
        `${subject} ${TEXT} "${version} ${parts.length} ${parts[0]}" ; ${KEY} "${key}"`,
        ...keyStatements(record),
      );
      if (change.before !== null) kept.push(`(${subject} "${version} " "${key}" "${keyIrisOf(record).join('')}")`);
    }
    for (const statements of [pieces, heads]) {
      for (const operation of dataOperations('INSERT', this.#graph, statements)) await update(operation);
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

  async #heldByFew(keyIris: readonly string[]): Promise<string[]> {
    const few: string[] = [];
    for (const batch of batchesOf([...new Set(keyIris)])) {
      const pattern = `VALUES ?key { ${batch.join(' ')} } GRAPH <${this.#graph}> { ?held ${FOUND_BY} ?key }`;
      const { rows } = await this.#endpoint.query(
        `SELECT ?key (COUNT(?held) AS ?records) { ${pattern} } GROUP BY ?key`,
      );
      for (const { key, records } of rows)
        if (key && Number(records?.value) <= MOST_SHARING) few.push(`<${key.value}>`);
    }
    return few;
  }

  async #subjectsOf(keyIris: readonly string[]): Promise<Map<string, string[]>> {
    const found = new Map<string, string[]>();
    for (const batch of batchesOf([...new Set(keyIris)])) {
      const pattern = `VALUES ?key { ${batch.join(' ')} } GRAPH <${this.#graph}> { ?held ${FOUND_BY} ?key }`;
      for (const { key, held } of await this.#selector.all(new SelectQuery(`SELECT ?key ?held { ${pattern} }`))) {
        found.set(`<${key?.value}>`, [...(found.get(`<${key?.value}>`) ?? []), `<${held?.value}>`]);
      }
    }
    return found;
  }

  async *#read(subjects: readonly string[]): AsyncIterable<FoundRecord | null> {
    for (const batch of batchesOf(subjects)) {
      const heads = await this.#pieces([...new Set(batch)], TEXT);
      for (const subject of batch) yield await this.#assemble(subject, heads.get(subject));
    }
  }

  async #assemble(subject: string, heads: readonly Piece[] | undefined, tries = 3): Promise<FoundRecord | null> {
    const head = heads?.[0];
    if (!head) return null;
    if (head.number === 1) return unpack(head.part);
    const more = (await this.#pieces([subject], MORE)).get(subject) ?? [];
    const own = more.filter(({ version }) => version === head.version).sort((a, b) => a.number - b.number);
    if (own.length === head.number - 1) return unpack([head, ...own].map(({ part }) => part).join(''));
    if (tries === 1) throw new Error(`${this.#endpoint.name} has lost pieces of ${subject} in <${this.#graph}>`);
    // It is being replaced.
    return this.#assemble(subject, (await this.#pieces([subject], TEXT)).get(subject), tries - 1);
  }

  async #pieces(subjects: readonly string[], predicate: string): Promise<Map<string, Piece[]>> {
    const pattern = `VALUES ?held { ${subjects.join(' ')} } GRAPH <${this.#graph}> { ?held ${predicate} ?piece }`;
    const found = new Map<string, Piece[]>();
    for (const { held, piece } of await this.#selector.all(new SelectQuery(`SELECT ?held ?piece { ${pattern} }`))) {
      const [version = '', number, part = ''] = piece?.value.split(' ') ?? [];
      const subject = `<${held?.value}>`;
      found.set(subject, [...(found.get(subject) ?? []), { version, number: Number(number), part }]);
    }
    return found;
  }
}

interface Piece {
  readonly version: string;
  readonly number: number;
  readonly part: string;
}

function keyStatements(record: FoundRecord): string[] {
  return keyIrisOf(record).map((iri) => `${subjectOf(sortable(record.source, record))} ${FOUND_BY} ${iri}`);
}

function* batchesOf<T>(items: readonly T[]): Iterable<T[]> {
  for (let start = 0; start < items.length; start += RECORDS_PER_REQUEST) {
    yield items.slice(start, start + RECORDS_PER_REQUEST);
  }
}
