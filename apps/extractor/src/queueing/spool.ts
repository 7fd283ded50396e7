import { readSync, writeFileSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { openScratchFile } from '@accession/disk';

export type Span = readonly [offset: number, length: number];

const BUFFER_BYTES = 1 << 20;

/** A scratch file that grows at its end. Its calls block: they are many and small, and the system's cache serves them. */
export class Spool {
  readonly #file: FileHandle;
  #waiting: Uint8Array[] = [];
  #written = 0;
  #size = 0;

  static async open(folder: string): Promise<Spool> {
    return new Spool(await openScratchFile(folder));
  }

  private constructor(file: FileHandle) {
    this.#file = file;
  }

  append(bytes: Uint8Array): Span {
    const offset = this.#size;
    this.#waiting.push(bytes);
    this.#size += bytes.length;
    if (this.#size - this.#written >= BUFFER_BYTES) this.#flush();
    return [offset, bytes.length];
  }

  read([offset, length]: Span): Buffer {
    if (offset >= this.#written) this.#flush();
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(this.#file.fd, bytes, 0, length, offset) < length) throw new Error('a scratch file was cut short');
    return bytes;
  }

  close(): Promise<void> {
    return this.#file.close();
  }

  #flush(): void {
    writeFileSync(this.#file.fd, Buffer.concat(this.#waiting.splice(0)));
    this.#written = this.#size;
  }
}
