/*
 * The exact texts of the records, in a graph of their own. Stores rewrite literals and refuse long ones, so a
 * record is packed (deflate, then base64) and cut into pieces:
 *
 *   <held:hash of key>  :key "sortable key" ;  :text "version count piece" ;  :more "version number piece", …
 *
 * A version's `:text` is written after its other pieces, and the old version is removed after that. So a reader
 * finds a whole version at every moment, also after a crash.
 */
import { hash } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { RecordKey } from '@accession/records';
import type { Change, HeldRecord, RecordFilter } from '../catalogue.ts';
import { SelectQuery } from '../sparql/select-query.ts';
import { Selector } from '../sparql/selector.ts';
import { dataOperations } from './requests.ts';
import type { SparqlEndpoint } from './sparql-endpoint.ts';
import type { Update } from './updates.ts';

const KEY = '<urn:accession:store:key>';
const TEXT = '<urn:accession:store:text>';
const MORE = '<urn:accession:store:more>';
const PIECE_LENGTH = 65_536;
const RECORDS_PER_REQUEST = 200;
/** Virtuoso cannot sort long text. Names that agree on this many bytes are in order of their hashes. */
const SORTED_BYTES = 300;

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
    for await (const held of this.#read(keys.map((key) => sortable(source, key)))) texts.push(held?.text ?? null);
    return texts;
  }

  async *records(source: string | undefined): AsyncIterable<HeldRecord> {
    for await (const rows of this.#selector.rowsByKey('', this.#keys({ source }))) {
      for await (const held of this.#read(rows.map((row) => row.accessionKey?.value ?? ''))) if (held) yield held;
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
        kept.push(`(${subject} "nothing" "")`);
        continue;
      }
      const { version, parts } = pack({ source, format: change.format, id: change.id, text: change.after });
      pieces.push(...parts.slice(1).map((part, at) => `${subject} ${MORE} "${version} ${at + 1} ${part}"`));
      heads.push(`${subject} ${TEXT} "${version} ${parts.length} ${parts[0]}" ; ${KEY} "${key}"`);
      if (change.before !== null) kept.push(`(${subject} "${version} " "${key}")`);
    }
    for (const statements of [pieces, heads]) {
      for (const operation of dataOperations('INSERT', this.#graph, statements)) await update(operation);
    }
    for (const batch of batchesOf(kept)) {
      const held = `GRAPH <${this.#graph}> { ?held ?p ?o }`;
      const where = `VALUES (?held ?version ?key) { ${batch.join(' ')} }
        ${held} FILTER(!STRSTARTS(STR(?o), ?version) && STR(?o) != ?key)`;
      await update({ verb: 'DELETE', quads: held, where });
    }
  }

  #keys({ source, format }: RecordFilter): string {
    const ofSource = source === undefined ? '' : `FILTER(STRSTARTS(?accessionKey, "${hexOf(source)}-"))`;
    const ofFormat = format === undefined ? '' : `FILTER(CONTAINS(?accessionKey, "-${format}-"))`;
    return `GRAPH <${this.#graph}> { ?held ${KEY} ?accessionKey } ${ofSource} ${ofFormat}`;
  }

  async *#read(keys: readonly string[]): AsyncIterable<HeldRecord | null> {
    for (const batch of batchesOf(keys.map(subjectOf))) {
      const heads = await this.#pieces(batch, TEXT);
      for (const subject of batch) yield await this.#assemble(subject, heads.get(subject));
    }
  }

  async #assemble(subject: string, heads: readonly Piece[] | undefined, tries = 3): Promise<HeldRecord | null> {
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

function pack(held: HeldRecord): { version: string; parts: string[] } {
  const packed = deflateRawSync(JSON.stringify(held)).toString('base64url');
  const starts = Array.from({ length: Math.ceil(packed.length / PIECE_LENGTH) }, (_, at) => at * PIECE_LENGTH);
  return { version: shortHash(packed), parts: starts.map((start) => packed.slice(start, start + PIECE_LENGTH)) };
}

function unpack(packed: string): HeldRecord {
  return JSON.parse(inflateRawSync(Buffer.from(packed, 'base64url')).toString());
}

/** ASCII that sorts as source, format and id do, since stores disagree on the order of any other text. */
function sortable(source: string, { format, id }: RecordKey): string {
  return `${hexOf(source)}-${format}-${hexOf(id)}`;
}

function hexOf(name: string): string {
  const bytes = Buffer.from(name);
  return bytes.toString('hex', 0, SORTED_BYTES) + (bytes.length > SORTED_BYTES ? shortHash(name) : '');
}

function subjectOf(key: string): string {
  return `<urn:accession:held:${shortHash(key)}>`;
}

function shortHash(text: string): string {
  return hash('sha256', text).slice(0, 32);
}

function* batchesOf<T>(items: readonly T[]): Iterable<T[]> {
  for (let start = 0; start < items.length; start += RECORDS_PER_REQUEST) {
    yield items.slice(start, start + RECORDS_PER_REQUEST);
  }
}
