import { setImmediate } from 'node:timers/promises';
import type { RecordKey } from '@accession/records';
import type { Catalogue, Change, HeldRecord, RecordFilter, Refusal } from '../catalogue.ts';
import { graphOf } from '../index-triples.ts';
import { type IndexOptions, OxigraphIndex } from '../oxigraph/oxigraph-index.ts';
import { RecordTable } from './record-table.ts';

export class SqliteCatalogue implements Catalogue {
  readonly sparql: OxigraphIndex;
  readonly #table: RecordTable;
  readonly #graph: string;

  static async open(path: string, options: IndexOptions): Promise<SqliteCatalogue> {
    return new SqliteCatalogue(await RecordTable.open(path), options);
  }

  private constructor(table: RecordTable, options: IndexOptions) {
    this.sparql = new OxigraphIndex(table, options);
    this.#table = table;
    this.#graph = options.graph;
  }

  async get(source: string, keys: readonly RecordKey[]): Promise<(string | null)[]> {
    return keys.map((key) => this.#table.text(source, key));
  }

  async apply(source: string, changes: readonly Change[]): Promise<Refusal[]> {
    if (changes.length > 0) this.#table.write(source, changes);
    return [];
  }

  async *records({ source }: Pick<RecordFilter, 'source'> = {}): AsyncIterable<HeldRecord> {
    let page = this.#table.recordsAfter({ source: source ?? '', format: '', id: '' });
    for (let last = page.at(-1); last; page = this.#table.recordsAfter(last), last = page.at(-1)) {
      for (const key of page) {
        if (key.source !== (source ?? key.source)) return;
        const text = key.text ?? this.#table.text(key.source, key);
        if (text !== null) yield { source: key.source, format: key.format, id: key.id, text };
      }
      await setImmediate();
    }
  }

  async count(filter: RecordFilter = {}): Promise<number> {
    return this.#table.count(filter);
  }

  async revision(): Promise<string> {
    return this.#table.revision().mark;
  }

  async graphs(): Promise<string[]> {
    return this.#table.sources().map((source) => graphOf(this.#graph, source));
  }

  async close(): Promise<void> {
    await this.sparql.stop();
    this.#table.close();
  }
}
