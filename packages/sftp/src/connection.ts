/*
 * ssh2's streams send one request at a time, and its callbacks may never be called once the server has gone. So each
 * request here fails with the connection or after a time, and reading and writing keep several requests under way.
 */
import type { Client, ConnectConfig, FileEntryWithStats, SFTPWrapper, Stats } from 'ssh2';

export interface SftpFile {
  readonly name: string;
  readonly size: number;
  /** In milliseconds, though servers count whole seconds. */
  readonly modifiedAt: number;
}

type Callback<T> = (error: Error | null | undefined, value: T) => void;

const BLOCK_BYTES = 32_000;
const REQUESTS_UNDER_WAY = 32;
const MOST_NAMES = 200_000;
const STATUS = { endOfFile: 1, noSuchFile: 2 };

export class SftpConnection {
  readonly #client: Client;
  readonly #host: string;
  readonly #timeoutMs: number;
  readonly #signal: AbortSignal;
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #onAbort = (): void => this.#fail(this.#signal.reason);
  #sftp!: SFTPWrapper;
  #failure: Error | undefined;
  #answeredAt = 0;

  constructor(client: Client, host: string, { timeoutMs, signal }: { timeoutMs: number; signal: AbortSignal }) {
    this.#client = client;
    this.#host = host;
    this.#timeoutMs = timeoutMs;
    this.#signal = signal;
  }

  async open(config: ConnectConfig): Promise<void> {
    this.#signal.throwIfAborted();
    this.#signal.addEventListener('abort', this.#onAbort);
    const onClose = (): void => this.#fail(new Error(`${this.#host} closed the connection`));
    this.#client.on('error', (error) => this.#fail(error)).on('close', onClose);
    await this.#ask<void>('', (done) => this.#client.once('ready', () => done(null)).connect(config));
    this.#client.setNoDelay(true);
    this.#sftp = await this.#ask<SFTPWrapper>('SFTP', (done) => this.#client.sftp(done));
    this.#sftp.on('error', (error: Error) => this.#fail(error)).on('close', onClose);
  }

  /** The folder's files whose names are wanted, with links followed. Gives `undefined` if there is no such folder. */
  async list(folder: string, isWanted: (name: string) => boolean = () => true): Promise<SftpFile[] | undefined> {
    const handle = await this.#ask<Buffer>(folder, (done) => this.#sftp.opendir(folder, done)).catch(
      unless(STATUS.noSuchFile),
    );
    if (!handle) return undefined;
    const files: SftpFile[] = [];
    for (let names = 0; names <= MOST_NAMES; ) {
      const entries = await this.#ask<FileEntryWithStats[]>(folder, (done) => this.#sftp.readdir(handle, done)).catch(
        unless(STATUS.endOfFile),
      );
      if (!entries) return this.#closeHandle(folder, handle).then(() => files);
      names += entries.length + 1;
      for (const { filename, attrs } of entries.filter((entry) => isWanted(entry.filename))) {
        const file = attrs.isSymbolicLink() ? await this.stat(`${folder}/${filename}`) : fileOf(filename, attrs);
        if (file) files.push(file);
      }
    }
    throw new Error(`${folder} on ${this.#host} holds more than ${MOST_NAMES} names, the most that are looked through`);
  }

  /** Gives `undefined` if there is no such file. */
  async stat(path: string): Promise<SftpFile | undefined> {
    const stats = await this.#ask<Stats>(path, (done) => this.#sftp.stat(path, done)).catch(unless(STATUS.noSuchFile));
    return stats && fileOf(path.slice(path.lastIndexOf('/') + 1), stats);
  }

  /** The bytes from `start` to the file's end. */
  async *read(path: string, start = 0): AsyncIterable<Buffer> {
    const handle = await this.#ask<Buffer>(path, (done) => this.#sftp.open(path, 'r', done));
    const underWay: Promise<Buffer>[] = [];
    try {
      for (let position = start; ; ) {
        for (; underWay.length < REQUESTS_UNDER_WAY; position += BLOCK_BYTES) {
          underWay.push(awaitedLater(this.#readBlock(path, handle, position)));
        }
        const block = await (underWay.shift() as Promise<Buffer>);
        if (block.length > 0) yield block;
        if (block.length < BLOCK_BYTES) return;
      }
    } finally {
      await Promise.allSettled(underWay);
      await this.#closeHandle(path, handle).catch(() => {});
    }
  }

  /** Makes the file, or replaces what it holds. */
  async write(path: string, content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<void> {
    const handle = await this.#ask<Buffer>(path, (done) => this.#sftp.open(path, 'w', 0o644, done));
    const underWay: Promise<void>[] = [];
    let position = 0;
    for await (const bytes of content) {
      for (let from = 0; from < bytes.length; from += BLOCK_BYTES) {
        const [block, at] = [Buffer.from(bytes.subarray(from, from + BLOCK_BYTES)), position + from];
        const written = this.#ask<void>(path, (done) => this.#sftp.write(handle, block, 0, block.length, at, done));
        underWay.push(awaitedLater(written));
        if (underWay.length >= REQUESTS_UNDER_WAY) await underWay.shift();
      }
      position += bytes.length;
    }
    await Promise.all(underWay);
    await this.#closeHandle(path, handle);
  }

  /** Most servers refuse if `to` is there already. */
  rename(from: string, to: string): Promise<void> {
    return this.#ask<void>(to, (done) => this.#sftp.rename(from, to, done));
  }

  /** A file that is not there is no fault. */
  remove(path: string): Promise<void> {
    return this.#ask<void>(path, (done) => this.#sftp.unlink(path, done)).catch(unless(STATUS.noSuchFile));
  }

  close(): void {
    this.#client.end();
    this.#fail(new Error(`the connection to ${this.#host} is closed`));
  }

  /** A server may give less than was asked for, so only an empty answer is the end. */
  async #readBlock(path: string, handle: Buffer, position: number): Promise<Buffer> {
    const block = Buffer.allocUnsafe(BLOCK_BYTES);
    let filled = 0;
    for (let count = 1; count > 0 && filled < BLOCK_BYTES; filled += count) {
      count = await this.#ask<number>(path, (done) =>
        this.#sftp.read(handle, block, filled, BLOCK_BYTES - filled, position + filled, done),
      );
    }
    return block.subarray(0, filled);
  }

  #closeHandle(path: string, handle: Buffer): Promise<void> {
    return this.#ask<void>(path, (done) => this.#sftp.close(handle, done));
  }

  #ask<T>(about: string, request: (done: Callback<T>) => void): Promise<T> {
    if (this.#failure) return Promise.reject(this.#failure);
    const askedAt = performance.now();
    const timer = setInterval(() => {
      // On a slow line a request waits behind others, whose answers show that the server is there.
      if (performance.now() - Math.max(askedAt, this.#answeredAt) < this.#timeoutMs) return;
      this.#fail(new Error(`${this.#host} did not answer for ${this.#timeoutMs / 1000} s`));
    }, this.#timeoutMs / 4);
    let fail: (error: Error) => void;
    return new Promise<T>((resolve, reject) => {
      fail = reject;
      this.#waiting.add(fail);
      request((error, value) => {
        this.#answeredAt = performance.now();
        if (error) reject(Object.assign(error, { message: `${about} on ${this.#host}: ${error.message}` }));
        else resolve(value);
      });
    }).finally(() => {
      clearInterval(timer);
      this.#waiting.delete(fail);
    });
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    this.#signal.removeEventListener('abort', this.#onAbort);
    for (const fail of this.#waiting) fail(this.#failure);
    this.#client.destroy();
  }
}

function fileOf(name: string, stats: Stats): SftpFile | undefined {
  return stats.isFile() ? { name, size: stats.size, modifiedAt: stats.mtime * 1000 } : undefined;
}

function unless(status: number): (error: Error & { code?: unknown }) => undefined {
  return (error) => {
    if (error.code !== status) throw error;
    return undefined;
  };
}

/** Keeps Node from taking its failure for one that nobody handles. */
function awaitedLater<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}
