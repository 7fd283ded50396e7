import { compressed, type Database, decompressed } from '@accession/disk';
import { decodeRows, encodeOutcomes, encodeTexts, rangeOf, stemsOf } from '../chunk-rows.ts';
import type { LedgerRow } from '../model/outcome.ts';

/** The table `chunk_rows`, and what finds a chunk by its rows. Chunks are named by their numbers. */
export class RowTable {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Replaces the rows that the chunk had. */
  write(chunk: number, rows: readonly LedgerRow[]): void {
    const [outcomes, texts] = [compressed(encodeOutcomes(rows)), compressed(encodeTexts(rows))];
    this.#database.run('INSERT OR REPLACE INTO chunk_rows VALUES (?, ?, ?)', chunk, outcomes, texts);
  }

  /** Lets readers find a committed chunk by the sequence numbers, statuses and ids of its rows. */
  index(chunk: number, rows: readonly LedgerRow[]): void {
    const { first, last } = rangeOf(rows);
    const statuses = JSON.stringify([...new Set(rows.map(({ status }) => status))]);
    const update = 'UPDATE chunks SET first = ?, last = ?, statuses = ? WHERE number = ?';
    this.#database.run(update, first, last, statuses, chunk);
    const insert = 'INSERT OR IGNORE INTO stems SELECT value, ? FROM json_each(?)';
    this.#database.run(insert, chunk, JSON.stringify(stemsOf(rows)));
  }

  remove(chunk: number): void {
    this.#database.run('DELETE FROM chunk_rows WHERE chunk = ?', chunk);
  }

  read(chunk: number, withTexts: boolean): LedgerRow[] {
    const select = `SELECT outcomes${withTexts ? ', texts' : ''} FROM chunk_rows WHERE chunk = ?`;
    const [outcomes, texts] = this.#database.get<Buffer[]>(select, chunk) ?? [];
    return outcomes ? decodeRows(decompressed(outcomes), texts && decompressed(texts)) : [];
  }
}
