import { closeSync, createReadStream, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { open, opendir, readdir, rmdir, unlink } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { partPathFor, removeDeadPartFiles, unlessAbsent } from '@accession/disk';
import { checkedKey } from '../key.ts';
import type { Content, OpenFile, Storage, StoredFile } from '../storage.ts';
import { flushFiles, flushFolders } from './flush.ts';
import { openFile } from './open-file.ts';

const FILES_PER_FLUSH = 5000;
const FILES_PER_TURN = 100;

interface PartFile {
  readonly part: string;
  readonly path: string;
}

/**
 * Files are written under hidden names in the root, so one look finds all that a killed process left. Writing
 * uses the blocking calls, which for small files take a fraction of the time.
 */
export class FolderStorage implements Storage {
  readonly location: string;

  static async open(root: string): Promise<FolderStorage> {
    await removeDeadPartFiles(root);
    return new FolderStorage(resolve(root));
  }

  private constructor(root: string) {
    this.location = root;
  }

  write(key: string, content: Content): Promise<void> {
    return this.writeAll([{ key, content }]);
  }

  async writeAll(files: Iterable<StoredFile> | AsyncIterable<StoredFile>): Promise<void> {
    if (mkdirSync(this.location, { recursive: true })) await flushFolders(this.location, [dirname(this.location)]);
    let parts: PartFile[] = [];
    try {
      for await (const { key, content } of files) {
        const part = partPathFor(this.location);
        parts.push({ part, path: this.#pathOf(key) });
        await writePart(part, content);
        if (parts.length % FILES_PER_TURN === 0) await setImmediate();
        if (parts.length < FILES_PER_FLUSH) continue;
        await this.#putInPlace(parts);
        parts = [];
      }
      await this.#putInPlace(parts);
    } catch (error) {
      for (const { part } of parts) rmSync(part, { force: true });
      throw error;
    }
  }

  async *read(key: string): AsyncIterable<Uint8Array> {
    yield* createReadStream(this.#pathOf(key), { highWaterMark: 256 * 1024 });
  }

  async readStart(key: string, bytes: number): Promise<Buffer | undefined> {
    const handle = await open(this.#pathOf(key)).catch(unlessAbsent);
    if (!handle) return undefined;
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(bytes), 0, bytes, 0).finally(() => handle.close());
    return buffer.subarray(0, bytesRead);
  }

  async open(key: string): Promise<OpenFile | undefined> {
    return openFile(this.#pathOf(key));
  }

  async *list(prefix: string): AsyncIterable<string> {
    for await (const entry of (await opendir(this.#pathOf(prefix.slice(0, -1))).catch(unlessAbsent)) ?? []) {
      if (entry.isDirectory()) yield* this.list(`${prefix}${entry.name}/`);
      else yield prefix + entry.name;
    }
  }

  async folders(prefix: string): Promise<string[]> {
    const entries = await readdir(this.#pathOf(prefix.slice(0, -1)), { withFileTypes: true }).catch(unlessAbsent);
    return (entries ?? []).filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  }

  async remove(keys: readonly string[]): Promise<void> {
    const changed = new Set<string>();
    for (const path of keys.map((key) => this.#pathOf(key))) {
      if (!(await unlink(path).then(() => true, unlessAbsent))) continue;
      // A bucket has no empty folders, so they go here too.
      let folder = dirname(path);
      for (; folder !== this.location && (await removeIfEmpty(folder)); folder = dirname(folder))
        changed.delete(folder);
      changed.add(folder);
    }
    await flushFolders(this.location, [...changed]);
  }

  async close(): Promise<void> {}

  async #putInPlace(parts: readonly PartFile[]): Promise<void> {
    await flushFiles(
      this.location,
      parts.map(({ part }) => part),
    );
    const folders = new Set([this.location]);
    for (const [index, { part, path }] of parts.entries()) {
      if (!folders.has(dirname(path))) mkdirSync(dirname(path), { recursive: true });
      for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
      renameSync(part, path);
      if ((index + 1) % FILES_PER_TURN === 0) await setImmediate();
    }
    await flushFolders(this.location, [...folders]);
  }

  #pathOf(key: string): string {
    return join(this.location, checkedKey(key));
  }
}

async function writePart(path: string, content: Content): Promise<void> {
  const file = openSync(path, 'wx');
  try {
    if (typeof content === 'string') writeFileSync(file, content);
    else for await (const piece of content) writeFileSync(file, piece);
  } finally {
    closeSync(file);
  }
}

function removeIfEmpty(folder: string): Promise<boolean> {
  return rmdir(folder).then(
    () => true,
    () => false,
  );
}
