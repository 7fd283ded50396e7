import { recordIri } from '@accession/records';
import { graphOf, indexTriples, lineOf } from '../index-triples.ts';
import { parseResults } from '../sparql/parse-results.ts';
import { type RequestOptions, RequestRefused, type Results, type SparqlStore } from '../sparql/store.ts';
import { namesDataset } from '../sparql/tokens.ts';
import type { HeldKey, RecordTable } from '../sqlite/record-table.ts';
import { OxigraphThread } from './oxigraph-thread.ts';
import { standardSparql } from './standard-sparql.ts';

export interface IndexOptions {
  readonly graph: string;
  readonly maxTriples: number;
}

const CHARACTERS_PER_LOAD = 8_000_000;

/** SPARQL on the embedded catalogue: a copy of its triples in memory, which catches up before each query. */
export class OxigraphIndex implements SparqlStore {
  /** Each page is sorted anew, and nothing cuts it short. */
  readonly pageRows = 100_000;
  readonly #table: RecordTable;
  readonly #options: IndexOptions;
  #copy: Copy | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(table: RecordTable, options: IndexOptions) {
    this.#table = table;
    this.#options = options;
  }

  query(text: string, options: RequestOptions = {}): Promise<Results> {
    const answer = this.#turn.then(() => this.#answer(text, options));
    this.#turn = answer.catch(() => {});
    return answer;
  }

  async stop(): Promise<void> {
    const copy = this.#copy;
    this.#copy = undefined;
    await copy?.thread.stop();
  }

  async #answer(text: string, { signal, isContinued }: RequestOptions): Promise<Results> {
    try {
      const { thread } = (isContinued && this.#copy) || (await this.#currentCopy(signal));
      return parseResults(await thread.call(signal, 'query', standardSparql(text), !namesDataset(text)));
    } catch (error) {
      if (!(error instanceof RequestRefused)) await this.stop();
      throw error;
    }
  }

  async #currentCopy(signal: AbortSignal | undefined): Promise<Copy> {
    const isNew = this.#copy === undefined;
    this.#copy ??= new Copy(this.#table, this.#options);
    try {
      return await this.#copy.catchUp(signal);
    } catch (error) {
      await this.stop();
      // Oxigraph loads a malformed IRI, but cannot be told to remove it. A new copy has nothing to remove.
      if (error instanceof RequestRefused && !isNew) return this.#currentCopy(signal);
      throw error;
    }
  }
}

/** The triples in one Oxigraph thread, and how far they have followed the changes of the record table. */
class Copy {
  readonly thread = new OxigraphThread();
  readonly #table: RecordTable;
  readonly #options: IndexOptions;
  /** The last change that was made before this copy began. Up to it, there are no older triples here to remove. */
  readonly #began: number;
  /** The subjects of the few records whose triples are not all about the record's own IRI. */
  readonly #subjects = new Map<string, readonly string[]>();
  /** The bases of the loaded records' IRIs. A deleted record no longer says which base it had, so all are tried. */
  readonly #bases = new Set<string | undefined>([undefined]);
  #reached = 0;
  #mostTriples = 0;

  constructor(table: RecordTable, options: IndexOptions) {
    this.#table = table;
    this.#options = options;
    this.#began = table.revision().number;
  }

  async catchUp(signal: AbortSignal | undefined): Promise<this> {
    // An importer may write faster than this can read, so it goes no further than what is there now.
    const goal = this.#table.revision().number;
    while (this.#reached < goal) {
      const changes = this.#table.changedAfter(this.#reached);
      // Rows that another program deleted leave no removal behind.
      if (changes.length === 0) break;
      const removals = new Set<string>();
      const quads = new Map<string, string>();
      let characters = 0;
      for (const { number, ...key } of changes) {
        const graph = `<${graphOf(this.#options.graph, key.source)}>`;
        const name = `${graph} ${key.format} ${key.id}`;
        for (const subject of number > this.#began ? (this.#subjects.get(name) ?? this.#possibleIris(key)) : []) {
          removals.add(`DELETE WHERE { GRAPH ${graph} { ${subject} ?p ?o } }`);
        }
        const text = this.#quadsOf(key, graph, name);
        quads.set(name, text);
        this.#reached = number;
        characters += text.length;
        if (characters > CHARACTERS_PER_LOAD) break;
      }
      if (removals.size > 0) await this.thread.call(signal, 'update', [...removals].join(';\n'));
      await this.thread.call(signal, 'load', [...quads.values()].join(''));
      await this.#checkSize(signal);
    }
    return this;
  }

  #possibleIris(key: HeldKey): string[] {
    const bases = key.format === 'marc' ? [...this.#bases] : [undefined];
    return bases.map((base) => `<${recordIri(key.source, { ...key, keys: { base } })}>`);
  }

  #quadsOf(key: HeldKey, graph: string, name: string): string {
    const [held] = this.#table.find(key.source, [key]).flat();
    const own = `<${recordIri(key.source, held ?? key)}>`;
    const triples = held ? indexTriples(held) : [];
    this.#bases.add(held?.keys.base);
    const subjects = [...new Set(triples.map(({ subject }) => subject))];
    if (subjects.every((subject) => subject === own)) this.#subjects.delete(name);
    else this.#subjects.set(name, subjects);
    this.#mostTriples += triples.length;
    return triples.map((triple) => `${lineOf(triple)} ${graph} .\n`).join('');
  }

  // Oxigraph counts by reading everything, so it is asked only when the limit may have been passed.
  async #checkSize(signal: AbortSignal | undefined): Promise<void> {
    const { maxTriples } = this.#options;
    if (this.#mostTriples > maxTriples) this.#mostTriples = await this.thread.call(signal, 'size');
    if (this.#mostTriples <= maxTriples) return;
    throw new Error(
      `the catalogue has more than SPARQL_MAX_TRIPLES (${maxTriples}) triples, too many for SPARQL in memory: ` +
        'keep a catalogue of this size in a SPARQL store, by setting MU_SPARQL_ENDPOINT',
    );
  }
}
