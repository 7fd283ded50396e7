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
    if (offset + length > this.#written) this.#flush();
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(this.#file.fd, bytes, 0, length, offset) < length) throw new Error('a scratch file was cut short');
    return bytes;
  }

  /** Spans mostly follow each other with no gap, and then one call reads them all. */
  readAll(spans: readonly Span[]): Buffer[] {
    const start = spans[0]?.[0] ?? 0;
    let end = start;
    for (const [offset, length] of spans) {
      if (offset !== end) return spans.map((span) => this.read(span));
      end += length;
    }
    const bytes = this.read([start, end - start]);
    return spans.map(([offset, length]) => bytes.subarray(offset - start, offset - start + length));
  }

  close(): Promise<void> {
    return this.#file.close();
  }

  #flush(): void {
    writeFileSync(this.#file.fd, Buffer.concat(this.#waiting.splice(0)));
    this.#written = this.#size;
  }
}
