import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { UsageError } from '@accession/config';
import { Database, LOCK_WAIT_MS, sqliteCodeOf } from './database.ts';
import { checkFormatVersion } from './format-version.ts';

export interface StoreFormat {
  /** As an error calls it, like "the queue". */
  readonly name: string;
  readonly version: number;
  /** The statements that make an empty store. */
  readonly schema: string;
  /** The first takes a store from format 1 to format 2, and so on. */
  readonly migrations?: readonly ((database: Database) => void)[];
}

/** Another process may be migrating a large store, and has the write lock until it is done. */
const MIGRATION_WAIT_MS = 10 * LOCK_WAIT_MS;
/** A process that is still using the store will checkpoint when it closes it. */
const CHECKPOINT_WAIT_MS = 100;

/**
 * Opens a database that several processes may share, and whose commits survive a loss of power. A store of an earlier
 * format is migrated in one transaction, so a kill leaves it as it was, and of several processes only one does the work.
 */
export async function openStore(path: string, format: StoreFormat): Promise<Database> {
  let database: Database | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    // This says why a store cannot be made, where the driver says only that it cannot.
    if (!existsSync(path)) accessSync(dirname(path), constants.W_OK);
    database = new StoreDatabase(path);
    await bringUpToDate(database, `${format.name} in ${path}`, format);
    return database;
  } catch (error) {
    database?.close();
    if (error instanceof UsageError) throw error;
    throw new Error(`${format.name} in ${path} cannot be opened: ${(error as Error).message}`, { cause: error });
  }
}

class StoreDatabase extends Database {
  /** Moves the write-ahead log into the store's own file, so that a copy of that one file is whole. */
  override close(): void {
    try {
      if (this.isOpen) this.exec(`PRAGMA busy_timeout = ${CHECKPOINT_WAIT_MS}; PRAGMA wal_checkpoint(TRUNCATE)`);
    } catch {
      // The log stays, as after a kill, and nothing in it is lost.
    }
    super.close();
  }
}

async function bringUpToDate(database: Database, name: string, format: StoreFormat): Promise<void> {
  const version = (): number => {
    const found = database.get<[number]>('PRAGMA user_version')?.[0] ?? 0;
    checkFormatVersion(name, found, format.version);
    return found;
  };
  // A plain fsync on macOS leaves the data in the drive's cache. Other systems ignore `fullfsync`.
  database.exec('PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 33554432');
  const first = version();
  if (first === format.version) return;

  await retryWhileLocked(() => database.exec('PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL'));
  await retryWhileLocked(() =>
    database.transaction(() => {
      const found = version();
      if (found === 0) database.exec(format.schema);
      else for (const migrate of format.migrations?.slice(found - 1) ?? []) migrate(database);
      database.exec(`PRAGMA user_version = ${format.version}`);
    }),
  );
  if (first > 0) await compactIfThereIsRoom(database);
}

/**
 * Gives back the room of a migration's old tables, and turns `auto_vacuum` on, which only VACUUM can do to an existing
 * file. VACUUM needs room for a copy of the store. Without it the store is whole, and reuses its free pages.
 */
async function compactIfThereIsRoom(database: Database): Promise<void> {
  try {
    await retryWhileLocked(() => database.exec('VACUUM'));
  } catch (error) {
    if (sqliteCodeOf(error) !== 'SQLITE_FULL') throw error;
  }
}

// SQLite does not wait at all for the lock that the switch to WAL needs.
async function retryWhileLocked(work: () => void): Promise<void> {
  for (const deadline = performance.now() + MIGRATION_WAIT_MS; ; await setTimeout(10)) {
    try {
      return work();
    } catch (error) {
      if (!sqliteCodeOf(error)?.startsWith('SQLITE_BUSY') || performance.now() > deadline) throw error;
    }
  }
}
