import { readSync, writeSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { openScratchFile } from '@accession/disk';
import type { BatchSize, TakenMessage } from '../queue.ts';

const LEAST_MEMORY_BYTES = 16 * 2 ** 20;

interface Waiting {
  readonly message: Omit<TakenMessage, 'body'>;
  readonly size: number;
  /** The body, or where it is in the scratch file. */
  readonly body: Uint8Array | number;
}

/**
 * Messages that have arrived and are not yet taken. RabbitMQ limits what it sends ahead by count and never by size,
 * so bodies beyond two batches' worth of memory wait on disk.
 */
export class Prefetched {
  readonly #size: BatchSize;
  readonly #scratch: string;
  readonly #waiting: Waiting[] = [];
  #bytes = 0;
  #bytesOnDisk = 0;
  #opening: Promise<void> | undefined;
  #file: FileHandle | undefined;
  #fileEnd = 0;

  constructor(size: BatchSize, scratch: string) {
    this.#size = size;
    this.#scratch = scratch;
  }

  get holdsBatch(): boolean {
    return this.#waiting.length >= this.#size.messages || this.#bytes >= this.#size.bytes;
  }

  async add({ body, ...message }: TakenMessage): Promise<void> {
    const fits = this.#bytes - this.#bytesOnDisk < Math.max(2 * this.#size.bytes, LEAST_MEMORY_BYTES);
    this.#waiting.push({
      message,
      size: body.length,
      body: fits || !this.#file ? body : this.#spill(this.#file, body),
    });
    this.#bytes += body.length;
    if (fits || this.#opening) return;
    this.#opening = openScratchFile(this.#scratch).then((file) => {
      this.#file = file;
    });
    await this.#opening;
  }

  takeBatch(): TakenMessage[] {
    const batch: TakenMessage[] = [];
    let bytes = 0;
    for (const { message, size, body } of this.#waiting) {
      bytes += size;
      batch.push({ ...message, body: typeof body === 'number' ? this.#readBack(body, size) : body });
      if (batch.length >= this.#size.messages || bytes >= this.#size.bytes) break;
    }
    this.#waiting.splice(0, batch.length);
    this.#bytes -= bytes;
    return batch;
  }

  async close(): Promise<void> {
    await this.#opening?.catch(() => {});
    await this.#file?.close();
  }

  // Writing blocks on purpose: the socket is not read meanwhile, which holds the broker to the pace of the disk.
  #spill(file: FileHandle, body: Uint8Array): number {
    if (this.#bytesOnDisk === 0) this.#fileEnd = 0;
    const start = this.#fileEnd;
    for (let done = 0; done < body.length; ) done += writeSync(file.fd, body, done, body.length - done, start + done);
    this.#fileEnd += body.length;
    this.#bytesOnDisk += body.length;
    return start;
  }

  #readBack(start: number, size: number): Uint8Array {
    const body = Buffer.alloc(size);
    readSync((this.#file as FileHandle).fd, body, 0, size, start);
    this.#bytesOnDisk -= size;
    return body;
  }
}
