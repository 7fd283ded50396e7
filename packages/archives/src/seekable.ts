import { type FileHandle, writeFile } from 'node:fs/promises';
import { openScratchFile } from '@accession/disk';
import { cutShort } from './damage.ts';
import type { Bytes } from './entry.ts';

const WINDOW_BYTES = 256 * 1024;

/** A file that can be read anywhere, as formats with a directory at the end need. */
export class Seekable {
  readonly size: number;
  readonly #handle: FileHandle;
  readonly #onRead: ((bytes: number) => void) | undefined;
  #window = Buffer.alloc(0);
  #windowStart = 0;

  /** Copies a stream into a scratch file, which has no name and goes when it is closed. */
  static async spill(bytes: Bytes, folder: string): Promise<Seekable> {
    const handle = await openScratchFile(folder);
    try {
      await writeFile(handle, bytes);
      return new Seekable(handle, (await handle.stat()).size);
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  constructor(handle: FileHandle, size: number, onRead?: (bytes: number) => void) {
    this.#handle = handle;
    this.size = size;
    this.#onRead = onRead;
  }

  /** The same file with a window of its own, for reading a directory and its entries by turns. */
  fork(): Seekable {
    return new Seekable(this.#handle, this.size);
  }

  /** Exactly those bytes. Small reads that follow each other cost one system call between them. */
  async read(position: number, length: number): Promise<Buffer> {
    const offset = position - this.#windowStart;
    if (offset >= 0 && offset + length <= this.#window.length) return this.#window.subarray(offset, offset + length);
    if (position < 0 || position + length > this.size) throw cutShort('archive');

    const window = Buffer.allocUnsafe(Math.min(Math.max(length, WINDOW_BYTES), this.size - position));
    for (let filled = 0; filled < window.length; ) {
      const { bytesRead } = await this.#handle.read(window, filled, window.length - filled, position + filled);
      if (bytesRead === 0) throw cutShort('file');
      filled += bytesRead;
    }
    this.#window = window;
    this.#windowStart = position;
    this.#onRead?.(position + window.length);
    return window.subarray(0, length);
  }

  async *stream(position = 0, length = this.size): AsyncGenerator<Buffer> {
    for (let done = 0; done < length; done += WINDOW_BYTES) {
      yield await this.read(position + done, Math.min(WINDOW_BYTES, length - done));
    }
  }

  close(): Promise<void> {
    return this.#handle.close();
  }
}
