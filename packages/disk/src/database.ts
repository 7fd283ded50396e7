import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { UsageError } from '@accession/config';
import Libsql from 'libsql';
import { checkFormatVersion } from './format-version.ts';

/** Bytes come back as a `Buffer`. Text must not hold NUL: store such text as JSON or as bytes. */
export type SqlValue = string | number | Uint8Array | null;

export interface StoreFormat {
  /** As an error calls it, like "the queue". */
  readonly name: string;
  readonly version: number;
  /** The statements that make an empty store. */
  readonly schema: string;
}

const LOCK_WAIT_MS = 60_000;
const ROWS_AT_ONCE = 50;

/**
 * One SQLite file. Rows are arrays in the order of the SELECT.
 *
 * Every call blocks, and the driver frees a result's memory only when the event loop turns. So a long
 * loop over pages must let it turn (`setImmediate`) between them.
 */
export class Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();
  // The driver's `get` keeps the old values, and says nothing, if its statement last failed or gave all its rows.
  readonly #statementsForGet = new Map<string, Libsql.Statement>();

  /** Opens a store that several processes may share, and whose commits survive a loss of power. */
  static async openStore(path: string, format: StoreFormat): Promise<Database> {
    let database: Database | undefined;
    try {
      mkdirSync(dirname(path), { recursive: true });
      // This says why a store cannot be made, where the driver gives only a number.
      if (!existsSync(path)) accessSync(dirname(path), constants.W_OK);
      database = new Database(path);
      await database.#prepareStore(path, format);
      return database;
    } catch (error) {
      database?.close();
      if (error instanceof UsageError) throw error;
      throw new Error(`${format.name} in ${path} cannot be opened: ${(error as Error).message}`, { cause: error });
    }
  }

  constructor(path: string) {
    this.#connection = new Libsql(path);
    this.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; PRAGMA temp_store = FILE; PRAGMA page_size = 16384`);
  }

  exec(statements: string): void {
    this.#connection.exec(statements);
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...values: SqlValue[]): number {
    return this.#prepare(sql).run(checked(values)).changes;
  }

  /** `insert` is the statement up to its VALUES. A call to the driver costs as much as a row, so each takes many. */
  insertAll(insert: string, rows: readonly SqlValue[][]): void {
    const row = `(${rows[0]?.map(() => '?').join()})`;
    for (let done = 0; done < rows.length; ) {
      const count = rows.length - done < ROWS_AT_ONCE ? 1 : ROWS_AT_ONCE;
      this.run(`${insert} VALUES ${row}${`,${row}`.repeat(count - 1)}`, ...rows.slice(done, done + count).flat());
      done += count;
    }
  }

  get<Row extends SqlValue[]>(sql: string, ...values: SqlValue[]): Row | undefined {
    try {
      return this.#prepare(sql, this.#statementsForGet).get(checked(values)) as Row | undefined;
    } catch (error) {
      this.#statementsForGet.delete(sql);
      throw error;
    }
  }

  all<Row extends SqlValue[]>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepare(sql).all(checked(values)) as Row[];
  }

  /** Runs the work under the write lock, and commits it unless it throws. */
  transaction<T>(work: () => T): T {
    this.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      // A full disk has rolled the transaction back already.
      if (this.#connection.inTransaction) this.exec('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.#statements.clear();
    this.#statementsForGet.clear();
    this.#connection.close();
  }

  async #prepareStore(path: string, format: StoreFormat): Promise<void> {
    const version = (): number => this.get<[number]>('PRAGMA user_version')?.[0] ?? 0;
    checkFormatVersion(`${format.name} in ${path}`, version(), format.version);
    this.exec('PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 33554432');
    if (version() > 0) return;
    await this.#switchToWal();
    this.transaction(() => {
      if (version() === 0) this.exec(`${format.schema}; PRAGMA user_version = ${format.version}`);
    });
  }

  // SQLite does not wait for this one lock, and two processes may well start on a new folder together.
  async #switchToWal(): Promise<void> {
    for (const deadline = Date.now() + LOCK_WAIT_MS; ; await setTimeout(10)) {
      try {
        return this.exec('PRAGMA journal_mode = WAL');
      } catch (error) {
        if ((error as { code?: string }).code !== 'SQLITE_BUSY' || Date.now() > deadline) throw error;
      }
    }
  }

  #prepare(sql: string, prepared = this.#statements): Libsql.Statement {
    let statement = prepared.get(sql);
    if (!statement) {
      statement = this.#connection.prepare(sql);
      if (statement.columns().length > 0) statement.raw();
      prepared.set(sql, statement);
    }
    return statement;
  }
}

// The driver would give such text back cut short, and say nothing.
function checked(values: SqlValue[]): SqlValue[] {
  for (const value of values) {
    if (typeof value === 'string' && value.includes('\0')) throw new Error('text that holds NUL cannot be stored');
  }
  return values;
}
