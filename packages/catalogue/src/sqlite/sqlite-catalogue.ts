import { setImmediate } from 'node:timers/promises';
import { type Database, openStore } from '@accession/disk';
import { MAPPING_VERSION, type RecordKey } from '@accession/records';
import {
  type Catalogue,
  type Change,
  type FoundRecord,
  type HeldRecord,
  type Lookup,
  type RecordFilter,
  type Refusal,
  UNCHANGED,
} from '../catalogue.ts';
import { graphOf } from '../index-triples.ts';
import type { CatalogueMarks, Mark, Write } from '../marks.ts';
import { type IndexOptions, OxigraphIndex } from '../oxigraph/oxigraph-index.ts';
import { FORMAT } from './format.ts';
import { MarkTable } from './mark-table.ts';
import { RecordTable } from './record-table.ts';

export class SqliteCatalogue implements Catalogue {
  readonly location: string;
  readonly isEmbedded = true;
  readonly sparql: OxigraphIndex;
  readonly #database: Database;
  readonly #table: RecordTable;
  readonly #marks: MarkTable;
  readonly #graph: string;

  static async open(path: string, options: IndexOptions): Promise<SqliteCatalogue> {
    return new SqliteCatalogue(path, await openStore(path, FORMAT), options);
  }

  private constructor(path: string, database: Database, options: IndexOptions) {
    this.location = path;
    this.#database = database;
    this.#table = new RecordTable(database);
    this.#marks = new MarkTable(database);
    this.#graph = options.graph;
    this.sparql = new OxigraphIndex(this.#table, options);
  }

  async get(source: string, keys: readonly RecordKey[]): Promise<(string | null)[]> {
    return this.#table.find(source, keys).map(([record]) => record?.text ?? null);
  }

  async find(source: string, lookups: readonly Lookup[]): Promise<FoundRecord[][]> {
    return this.#table.find(source, lookups);
  }

  async *groupsWithSameKey(): AsyncIterable<FoundRecord[]> {
    for (const [source, key] of this.#table.sharedKeys()) yield* this.#table.find(source, [{ by: 'match', key }]);
  }

  async readMarks(): Promise<CatalogueMarks> {
    return this.#marks.readMarks();
  }

  async apply(source: string, changes: readonly Change[], write: Write): Promise<Refusal[]> {
    this.#database.transaction(() => {
      this.#marks.move(source, write);
      this.#table.write(source, changes);
    });
    return [];
  }

  async restore(source: string, changes: readonly Change[]): Promise<Refusal[]> {
    this.#database.transaction(() => this.#table.write(source, changes));
    return [];
  }

  async stamp(identity: string, marks: ReadonlyMap<string, Mark>): Promise<void> {
    this.#database.transaction(() => this.#marks.stamp(identity, marks));
  }

  async *records({ source }: Pick<RecordFilter, 'source'> = {}): AsyncIterable<HeldRecord> {
    let page = this.#table.recordsAfter({ source: source ?? '', format: '', id: '' });
    for (let last = page.at(-1); last; page = this.#table.recordsAfter(last), last = page.at(-1)) {
      for (const record of page) {
        if (record.source !== (source ?? record.source)) return;
        yield record;
      }
      await setImmediate();
    }
  }

  async count(filter: RecordFilter = {}): Promise<number> {
    return this.#table.count(filter);
  }

  async revision(): Promise<string> {
    const { revision } = this.#table.revision();
    return revision === UNCHANGED ? revision : `${revision}-${MAPPING_VERSION}`;
  }

  async sources(): Promise<string[]> {
    return [...new Set([...this.#table.sources(), ...this.#marks.readMarks().marks.keys()])].sort();
  }

  /** Its triples are made from the texts whenever they are needed. */
  async lacksTriples(): Promise<boolean> {
    return false;
  }

  async outdatedSources(): Promise<string[]> {
    return [];
  }

  async reindex(): Promise<void> {}

  async graphs(): Promise<string[]> {
    return this.#table.sources().map((source) => graphOf(this.#graph, source));
  }

  async close(): Promise<void> {
    await this.sparql.stop();
    this.#database.close();
  }
}
