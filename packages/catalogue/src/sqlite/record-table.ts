import { type Database, openStore, type SqlValue, type StoreFormat } from '@accession/disk';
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

const PAGE = 250;
/** Longer texts are read one by one, since a page of them could be gigabytes. */
const LONGEST_IN_PAGE = 65_536;

export type HeldKey = Omit<HeldRecord, 'text'>;

export class RecordTable {
  readonly #database: Database;

  static async open(path: string): Promise<RecordTable> {
    return new RecordTable(await openStore(path, FORMAT));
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
      const written: SqlValue[][] = [];
      for (const { format, id, after } of changes) {
        const row = [++number, source, format, id];
        if (after !== null) {
          written.push([...row, Buffer.from(after)]);
          continue;
        }
        database.run('DELETE FROM records WHERE (source, format, id) = (?, ?, ?)', source, format, id);
        database.run('INSERT OR REPLACE INTO removals VALUES (?, ?, ?, ?)', ...row);
      }
      database.insertAll('INSERT OR REPLACE INTO records', written);
      database.run('UPDATE revision SET mark = hex(randomblob(16)), number = ?', number);
    });
  }

  /** The next page in order of source, format and id. A text that is unfit for a page is `null`. */
  recordsAfter(last: Readonly<Record<keyof HeldKey, string>>): (HeldKey & { readonly text: string | null })[] {
    // The driver gives text faster than bytes, but would cut it at a NUL.
    const isUnfit = `length(text) > ${LONGEST_IN_PAGE} OR instr(text, x'00')`;
    const select = `SELECT source, format, id, iif(${isUnfit}, NULL, CAST(text AS TEXT))
      FROM records WHERE (source, format, id) > (?, ?, ?) ORDER BY 1, 2, 3 LIMIT ${PAGE}`;
    const rows = this.#database.all<[string, Format, string, string | null]>(select, last.source, last.format, last.id);
    return rows.map(([source, format, id, text]) => ({ source, format, id, text }));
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
