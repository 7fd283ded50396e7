import { closeSync, ftruncateSync, openSync } from 'node:fs';
import { type FileHandle, mkdir, open, rm } from 'node:fs/promises';
import { Database } from './database.ts';
import { partPathFor, removeDeadPartFiles } from './whole-file.ts';

/** A file for reading and writing whose space is freed when it is closed, or its process is killed. */
export function openScratchFile(folder: string): Promise<FileHandle> {
  return openNameless(folder, (path) => open(path, 'wx+'));
}

/** The same, as a database. It has no journal, so nothing can be rolled back. */
export function openScratchDatabase(folder: string, schema: string): Promise<Database> {
  return openNameless(folder, (path) => {
    const database = new ScratchDatabase(path);
    try {
      database.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE; ${schema}`);
      return database;
    } catch (error) {
      database.close();
      throw error;
    }
  });
}

/** The driver keeps a file open until its statements are collected, which may never happen in an idle service. */
class ScratchDatabase extends Database {
  #file: number | undefined;

  constructor(path: string) {
    super(path);
    this.#file = openSync(path, 'r+');
  }

  override close(): void {
    super.close();
    if (this.#file === undefined) return;
    ftruncateSync(this.#file);
    closeSync(this.#file);
    this.#file = undefined;
  }
}

async function openNameless<T>(folder: string, openAt: (path: string) => T | Promise<T>): Promise<T> {
  await mkdir(folder, { recursive: true });
  await removeDeadPartFiles(folder);
  const path = partPathFor(folder);
  try {
    return await openAt(path);
  } finally {
    // Windows keeps the name of an open database. There, the next process to come here removes it.
    await rm(path).catch(() => {});
  }
}
