import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';

/** Bytes come back as a `Buffer`. Text must not hold NUL: store such text as JSON or as bytes. */
export type SqlValue = string | number | Uint8Array | null;

export const LOCK_WAIT_MS = 60_000;
const ROWS_AT_ONCE = 50;

/**
 * One SQLite file. Rows are arrays in the order of the SELECT.
 *
 * Every call blocks. So a long loop over pages must let the event loop turn (`setImmediate`) between them, or no lease
 * is renewed and no signal arrives.
 */
export class Database {
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();

  constructor(path: string) {
    // The defensive mode would not let a scratch database do without its journal.
    this.#connection = new DatabaseSync(path, { returnArrays: true, defensive: false, timeout: LOCK_WAIT_MS });
    this.exec('PRAGMA temp_store = FILE; PRAGMA page_size = 16384');
  }

  get isOpen(): boolean {
    return this.#connection.isOpen;
  }

  exec(statements: string): void {
    this.#connection.exec(statements);
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...values: SqlValue[]): number {
    return Number(this.#prepare(sql).run(...refusingNul(values)).changes);
  }

  /** `insert` is the statement up to its VALUES. A call to the driver costs as much as a row, so each takes many. */
  insertAll(insert: string, rows: readonly SqlValue[][]): void {
    const row = `(${rows[0]?.map(() => '?').join()})`;
    for (let done = 0; done < rows.length; ) {
      const count = rows.length - done < ROWS_AT_ONCE ? 1 : ROWS_AT_ONCE;
      const values = ([] as SqlValue[]).concat(...rows.slice(done, done + count));
      this.run(`${insert} VALUES ${row}${`,${row}`.repeat(count - 1)}`, ...values);
      done += count;
    }
  }

  get<Row extends SqlValue[]>(sql: string, ...values: SqlValue[]): Row | undefined {
    const row = this.#prepare(sql).get(...refusingNul(values));
    return row && withBuffers(row);
  }

  all<Row extends SqlValue[]>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepare(sql)
      .all(...refusingNul(values))
      .map(withBuffers<Row>);
  }

  /** Runs the work under the write lock, and commits it unless it throws. */
  transaction<T>(work: () => T): T {
    return this.#inTransaction('BEGIN IMMEDIATE', work);
  }

  /** All that the work reads is of one moment, whatever other processes write. */
  snapshot<T>(work: () => T): T {
    return this.#inTransaction('BEGIN', work);
  }

  /** Gives the room of deleted rows back to the file system. */
  releaseFreePages(): void {
    this.exec('PRAGMA incremental_vacuum');
  }

  close(): void {
    this.#statements.clear();
    if (this.isOpen) this.#connection.close();
  }

  #inTransaction<T>(begin: string, work: () => T): T {
    this.exec(begin);
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      // A full disk has rolled the transaction back already.
      if (this.#connection.isTransaction) this.exec('ROLLBACK');
      throw error;
    }
  }

  #prepare(sql: string): StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

/** SQLite's name for what went wrong, like `SQLITE_FULL`, if the error is one of its own. */
export function sqliteCodeOf(error: unknown): string | undefined {
  return (error as { sqliteCodeName?: string } | undefined)?.sqliteCodeName;
}

function withBuffers<Row extends SqlValue[]>(row: Row): Row {
  for (const [index, value] of row.entries()) {
    if (value instanceof Uint8Array) row[index] = Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  }
  return row;
}

// The driver would give such text back cut short, and say nothing.
function refusingNul(values: SqlValue[]): SqlValue[] {
  for (const value of values) {
    if (typeof value === 'string' && value.includes('\0')) throw new Error('text that holds NUL cannot be stored');
  }
  return values;
}
