import { type Database, openScratchDatabase } from '@accession/disk';
import type { Outcome } from '@accession/jobs';

type Key = Pick<Outcome, 'format' | 'id'>;

/** A text for each of any number of records, in a scratch file. */
export class RecordKeys {
  readonly #database: Database;

  static async open(scratch: string): Promise<RecordKeys> {
    const schema = 'CREATE TABLE keys (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID; BEGIN';
    return new RecordKeys(await openScratchDatabase(scratch, schema));
  }

  private constructor(database: Database) {
    this.#database = database;
  }

  /** It passes over a record whose id is not known. */
  set(key: Key, value: string): void {
    if (key.id !== null) this.#database.run('INSERT OR REPLACE INTO keys VALUES (?, ?)', textOf(key), value);
  }

  get(key: Key): string | undefined {
    return this.#database.get<[string]>('SELECT value FROM keys WHERE key = ?', textOf(key))?.[0];
  }

  close(): void {
    this.#database.close();
  }
}

// The id of a rejected record can hold anything, also a NUL.
function textOf({ format, id }: Key): string {
  return JSON.stringify([format, id]);
}
