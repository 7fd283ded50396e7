import { Database, type StoreFormat } from '@accession/disk';
import type { Format, RecordKey } from '@accession/records';
import { type Change, type HeldRecord, type RecordFilter, UNCHANGED } from '../catalogue.ts';

// Every write gives a record a higher number than any before it, so a reader can ask what has changed.
const FORMAT: StoreFormat = {
  name: 'the catalogue',
  version: 1,
  schema: `
    CREATE TABLE records (
      number INTEGER PRIMARY KEY, source TEXT NOT NULL, format TEXT NOT NULL, id TEXT NOT NULL, text BLOB NOT NULL);
    CREATE UNIQUE INDEX records_by_key ON records (source, format, id);
    CREATE TABLE removals (
      number INTEGER PRIMARY KEY, source TEXT NOT NULL, format TEXT NOT NULL, id TEXT NOT NULL,
      UNIQUE (source, format, id));
    CREATE TABLE revision (mark TEXT NOT NULL, number INTEGER NOT NULL);
    INSERT INTO revision VALUES ('${UNCHANGED}', 0)`,
};

// A page holds only keys, since a thousand texts could be many gigabytes.
const PAGE = 1000;

export type HeldKey = Omit<HeldRecord, 'text'>;

export class RecordTable {
  readonly #database: Database;

  static async open(path: string): Promise<RecordTable> {
    return new RecordTable(await Database.openStore(path, FORMAT));
  }

  private constructor(database: Database) {
    this.#database = database;
  }

  text(source: string, { format, id }: RecordKey): string | null {
    const select = 'SELECT text FROM records WHERE (source, format, id) = (?, ?, ?)';
    return this.#database.get<[Buffer]>(select, source, format, id)?.[0].toString() ?? null;
  }

  write(source: string, changes: readonly Change[]): void {
    const database = this.#database;
    database.transaction(() => {
      let { number } = this.revision();
      for (const { format, id, after } of changes) {
        const row = [++number, source, format, id];
        if (after !== null) {
          database.run('INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?)', ...row, Buffer.from(after));
          continue;
        }
        database.run('DELETE FROM records WHERE (source, format, id) = (?, ?, ?)', source, format, id);
        database.run('INSERT OR REPLACE INTO removals VALUES (?, ?, ?, ?)', ...row);
      }
      database.run('UPDATE revision SET mark = hex(randomblob(16)), number = ?', number);
    });
  }

  /** The next page in order of source, format and id. */
  keysAfter(last: Readonly<Record<keyof HeldKey, string>>): HeldKey[] {
    const select = `SELECT source, format, id FROM records WHERE (source, format, id) > (?, ?, ?)
      ORDER BY 1, 2, 3 LIMIT ${PAGE}`;
    const rows = this.#database.all<[string, Format, string]>(select, last.source, last.format, last.id);
    return rows.map(([source, format, id]) => ({ source, format, id }));
  }

  /** The next page of the records that were written or removed, in the order that they were. */
  changedAfter(number: number): (HeldKey & { readonly number: number })[] {
    const select = `SELECT number, source, format, id FROM records WHERE number > ?
      UNION ALL SELECT number, source, format, id FROM removals WHERE number > ? ORDER BY 1 LIMIT ${PAGE}`;
    const rows = this.#database.all<[number, string, Format, string]>(select, number, number);
    return rows.map(([number, source, format, id]) => ({ number, source, format, id }));
  }

  count({ source, format }: RecordFilter): number {
    const count = 'SELECT count(*) FROM records WHERE source = coalesce(?, source) AND format = coalesce(?, format)';
    return this.#database.get<[number]>(count, source ?? null, format ?? null)?.[0] ?? 0;
  }

  sources(): string[] {
    return this.#database.all<[string]>('SELECT DISTINCT source FROM records').flat();
  }

  /** The mark is random, so that it also differs from that of a catalogue which was removed and filled again. */
  revision(): { mark: string; number: number } {
    const [mark = '', number = 0] = this.#database.get<[string, number]>('SELECT mark, number FROM revision') ?? [];
    return { mark, number };
  }

  close(): void {
    this.#database.close();
  }
}
