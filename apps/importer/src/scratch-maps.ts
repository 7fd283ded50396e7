import { type Database, openScratchDatabase } from '@accession/disk';
import type { Outcome } from '@accession/jobs';

/** A map that may be too large for memory. Its keys and values are kept as JSON. */
export interface ScratchMap<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): void;
}

export type RecordMap<Value> = ScratchMap<Pick<Outcome, 'format' | 'id'>, Value>;

/** A scratch file with a table for each map. */
export class ScratchMaps {
  readonly #database: Database;
  #count = 0;

  static async open(scratch: string): Promise<ScratchMaps> {
    return new ScratchMaps(await openScratchDatabase(scratch, 'BEGIN'));
  }

  private constructor(database: Database) {
    this.#database = database;
  }

  newMap<Key extends string | readonly (string | number | null)[], Value>(): ScratchMap<Key, Value> {
    const database = this.#database;
    const table = `map_${++this.#count}`;
    database.exec(`CREATE TABLE ${table} (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID`);
    const select = `SELECT value FROM ${table} WHERE key = ?`;
    const insert = `INSERT OR REPLACE INTO ${table} VALUES (?, ?)`;
    return {
      get(key) {
        const row = database.get<[string]>(select, JSON.stringify(key));
        return row && JSON.parse(row[0]);
      },
      set(key, value) {
        database.run(insert, JSON.stringify(key), JSON.stringify(value));
      },
    };
  }

  /** A map by format and id. It keeps nothing for a record whose id is not known. */
  newRecordMap<Value>(): RecordMap<Value> {
    const map = this.newMap<[format: string | null, id: string | null], Value>();
    return {
      get: ({ format, id }) => map.get([format, id]),
      set({ format, id }, value) {
        if (id !== null) map.set([format, id], value);
      },
    };
  }

  close(): void {
    this.#database.close();
  }
}
