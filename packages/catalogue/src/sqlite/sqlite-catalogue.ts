import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { Database, type StoreFormat } from '@accession/disk';
import type { Format, RecordKey } from '@accession/records';
import type { Catalogue, Change, HeldRecord, Refusal } from '../catalogue.ts';

const FORMAT: StoreFormat = {
  name: 'the catalogue',
  version: 1,
  schema: `
    CREATE TABLE records (source TEXT NOT NULL, format TEXT NOT NULL, id TEXT NOT NULL, text BLOB NOT NULL);
    CREATE UNIQUE INDEX records_by_key ON records (source, format, id);
    CREATE TABLE revision (mark TEXT NOT NULL);
    INSERT INTO revision VALUES ('empty')`,
};

const PAGE = 1000;

export class SqliteCatalogue implements Catalogue {
  readonly #database: Database;

  static async open(path: string): Promise<SqliteCatalogue> {
    return new SqliteCatalogue(await Database.openStore(path, FORMAT));
  }

  private constructor(database: Database) {
    this.#database = database;
  }

  async get(source: string, keys: readonly RecordKey[]): Promise<(string | null)[]> {
    return keys.map((key) => this.#text(source, key));
  }

  async apply(source: string, changes: readonly Change[]): Promise<Refusal[]> {
    if (changes.length === 0) return [];
    const database = this.#database;
    database.transaction(() => {
      for (const { format, id, after } of changes) {
        if (after === null)
          database.run('DELETE FROM records WHERE (source, format, id) = (?, ?, ?)', source, format, id);
        else database.run('INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)', source, format, id, Buffer.from(after));
      }
      database.run('UPDATE revision SET mark = ?', randomUUID());
    });
    return [];
  }

  async *records(filter: { readonly source?: string } = {}): AsyncIterable<HeldRecord> {
    let last: [source: string, format: string, id: string] | undefined = [filter.source ?? '', '', ''];
    while (last) {
      // A page holds only keys, since a thousand texts could be many gigabytes.
      const page: [string, Format, string][] = this.#database.all(
        `SELECT source, format, id FROM records WHERE (source, format, id) > (?, ?, ?) ORDER BY 1, 2, 3 LIMIT ${PAGE}`,
        ...last,
      );
      for (const [source, format, id] of page) {
        if (source !== (filter.source ?? source)) return;
        const text = this.#text(source, { format, id });
        if (text !== null) yield { source, format, id, text };
      }
      last = page.at(-1);
      await setImmediate();
    }
  }

  async count({ source, format }: { readonly source?: string; readonly format?: Format } = {}): Promise<number> {
    const count = 'SELECT count(*) FROM records WHERE source = coalesce(?, source) AND format = coalesce(?, format)';
    return this.#database.get<[number]>(count, source ?? null, format ?? null)?.[0] ?? 0;
  }

  async revision(): Promise<string> {
    return this.#database.get<[string]>('SELECT mark FROM revision')?.[0] ?? '';
  }

  async close(): Promise<void> {
    this.#database.close();
  }

  #text(source: string, { format, id }: RecordKey): string | null {
    const select = 'SELECT text FROM records WHERE (source, format, id) = (?, ?, ?)';
    return this.#database.get<[Buffer]>(select, source, format, id)?.[0].toString() ?? null;
  }
}
