import { setImmediate } from 'node:timers/promises';
import { type Database, openScratchDatabase, type SqlValue } from '@accession/disk';
import { Spool } from './spool.ts';

const ROWS_AT_ONCE = 1000;

/** Where a delivery waits until all of it has been read: its bytes in a spool, and where they are in a database. */
export class Scratch {
  readonly spool: Spool;
  readonly #database: Database;
  readonly #signal: AbortSignal;
  readonly #waiting = new Map<string, SqlValue[][]>();

  static async open(folder: string, schema: string, signal: AbortSignal): Promise<Scratch> {
    // One transaction that is never committed: pages reach the disk only when the cache is full.
    const database = await openScratchDatabase(folder, `${schema}; PRAGMA cache_size = -32768; BEGIN`);
    try {
      return new Scratch(database, await Spool.open(folder), signal);
    } catch (error) {
      database.close();
      throw error;
    }
  }

  private constructor(database: Database, spool: Spool, signal: AbortSignal) {
    this.#database = database;
    this.spool = spool;
    this.#signal = signal;
  }

  /** With every row in it that was handed to `insert`. */
  get database(): Database {
    for (const [sql, rows] of this.#waiting) this.#flush(sql, rows);
    return this.#database;
  }

  /** A call to the driver costs more than a row does, so the statement takes many: it selects from `json_each(?)`. */
  insert(sql: string, row: SqlValue[]): void {
    const rows = this.#waiting.get(sql) ?? [];
    if (rows.push(row) === 1) this.#waiting.set(sql, rows);
    if (rows.length === ROWS_AT_ONCE) this.#flush(sql, rows);
  }

  /** A query's one column, which is JSON named `value`. As one array it costs the driver a fraction of what rows do. */
  list<T>(sql: string, ...values: SqlValue[]): T[] {
    const [json = '[]'] =
      this.database.get<[string]>(`SELECT json_group_array(json(value)) FROM (${sql})`, ...values) ?? [];
    return JSON.parse(json);
  }

  /**
   * A query's rows, a page at a time. The query orders by its first columns, and its parameters are the values
   * that those must come after. `start` gives the first of these.
   */
  async *pages<Row extends SqlValue[]>(sql: string, ...start: SqlValue[]): AsyncGenerator<Row[]> {
    for (let after = start; ; ) {
      const rows = this.database.all<Row>(`${sql} LIMIT ${ROWS_AT_ONCE}`, ...after);
      yield rows;
      const last = rows[ROWS_AT_ONCE - 1];
      if (!last) return;
      after = last.slice(0, start.length);
      await this.turn();
    }
  }

  /** Lets the driver free its results, the lease renew itself and a signal arrive. */
  async turn(): Promise<void> {
    await setImmediate();
    this.#signal.throwIfAborted();
  }

  async close(): Promise<void> {
    this.#database.close();
    await this.spool.close();
  }

  #flush(sql: string, rows: SqlValue[][]): void {
    this.#waiting.delete(sql);
    this.#database.run(sql, JSON.stringify(rows));
  }
}
