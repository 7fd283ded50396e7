import { setImmediate } from 'node:timers/promises';
import type { Database, SqlValue } from '@accession/disk';
import { MOST_SHARING } from '@accession/records';
import type { LedgerRow } from '../model/outcome.ts';
import {
  decodeUnedited,
  encodeUnedited,
  type KeyLookup,
  type UneditedStore,
  type UneditedTexts,
  uneditedSavedBy,
} from '../unedited.ts';

const PAGE = 1000;

/** The table `unedited`. Only a withheld record has its keys there. */
export class SqliteUnedited implements UneditedStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async mayHold(source: string): Promise<boolean> {
    return this.#database.get('SELECT 1 FROM unedited WHERE source = ? LIMIT 1', source) !== undefined;
  }

  async get(source: string, ids: readonly string[]): Promise<Map<string, UneditedTexts>> {
    const select = 'SELECT id, texts FROM unedited WHERE source = ? AND id IN (SELECT value FROM json_each(?))';
    const rows = this.#database.all<[string, Buffer]>(select, source, JSON.stringify(ids));
    return new Map(rows.map(([id, texts]) => [id, decodeUnedited(texts)]));
  }

  async findWithheld(source: string, lookups: readonly KeyLookup[]): Promise<string[][]> {
    const byNumber = `SELECT id FROM withheld_numbers INDEXED BY withheld_by_number
      WHERE source = ? AND number = ? LIMIT ${MOST_SHARING + 1}`;
    return lookups.map(({ by, key }) => {
      const select = by === 'number' ? byNumber : `SELECT id FROM unedited WHERE source = ? AND ${by} = ?`;
      const ids = this.#database.all<[string]>(select, source, key).flat();
      return by === 'number' && ids.length > MOST_SHARING ? [] : ids;
    });
  }

  async *withheld(source: string): AsyncIterable<string> {
    const select = `SELECT id FROM unedited WHERE source = ? AND id > ? AND +match IS NOT NULL ORDER BY id LIMIT ${PAGE}`;
    for (let last: string | undefined = ''; last !== undefined; await setImmediate()) {
      const page: string[] = this.#database.all<[string]>(select, source, last).flat();
      yield* page;
      last = page.at(-1);
    }
  }

  /** Needs a transaction. */
  write(source: string, rows: readonly LedgerRow[]): void {
    const [written, numbered]: [SqlValue[][], SqlValue[][]] = [[], []];
    const changed = uneditedSavedBy(rows);
    if (changed.size === 0) return;
    const forget = 'DELETE FROM withheld_numbers WHERE source = ? AND id IN (SELECT value FROM json_each(?))';
    this.#database.run(forget, source, JSON.stringify([...changed.keys()]));
    for (const [id, unedited] of changed) {
      const { match = null, oai = null, numbers = [] } = unedited?.withheld?.keys ?? {};
      for (const number of numbers) numbered.push([source, id, number]);
      if (unedited) written.push([source, id, match, oai, encodeUnedited(unedited)]);
      else this.#database.run('DELETE FROM unedited WHERE source = ? AND id = ?', source, id);
    }
    this.#database.insertAll('INSERT OR REPLACE INTO unedited', written);
    this.#database.insertAll('INSERT INTO withheld_numbers', numbered);
  }
}
