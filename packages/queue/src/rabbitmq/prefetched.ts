import { openScratchFile } from '@accession/disk';
import type { BatchSize, TakenMessage } from '../queue.ts';
import { ParkedBodies } from './parked-bodies.ts';

const LEAST_MEMORY_BYTES = 16 * 2 ** 20;

interface Waiting {
  readonly message: Omit<TakenMessage, 'body'>;
  readonly size: number;
  readonly fetchBody: () => Uint8Array;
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
  #bytesInMemory = 0;
  #opening: Promise<ParkedBodies> | undefined;
  #disk: ParkedBodies | undefined;

  constructor(size: BatchSize, scratch: string) {
    this.#size = size;
    this.#scratch = scratch;
  }

  get holdsBatch(): boolean {
    return this.#waiting.length >= this.#size.messages || this.#bytes >= this.#size.bytes;
  }

  /** The message can be taken at once. The promise rejects if the scratch file cannot be made or written. */
  async add({ body, ...message }: TakenMessage): Promise<void> {
    const fits = this.#bytesInMemory < Math.max(2 * this.#size.bytes, LEAST_MEMORY_BYTES);
    const fetchBody = fits || !this.#disk ? this.#hold(body) : parkOn(this.#disk, body);
    this.#waiting.push({ message, size: body.length, fetchBody });
    this.#bytes += body.length;
    if (fits || this.#opening) return;
    this.#opening = openScratchFile(this.#scratch).then((file) => new ParkedBodies(file));
    this.#disk = await this.#opening;
  }

  takeBatch(): TakenMessage[] {
    const batch: TakenMessage[] = [];
    let bytes = 0;
    for (const { message, size, fetchBody } of this.#waiting) {
      bytes += size;
      batch.push({ ...message, body: fetchBody() });
      if (batch.length >= this.#size.messages || bytes >= this.#size.bytes) break;
    }
    this.#waiting.splice(0, batch.length);
    this.#bytes -= bytes;
    return batch;
  }

  async close(): Promise<void> {
    await this.#opening?.then((disk) => disk.close()).catch(() => {});
  }

  #hold(body: Uint8Array): () => Uint8Array {
    this.#bytesInMemory += body.length;
    return () => {
      this.#bytesInMemory -= body.length;
      return body;
    };
  }
}

function parkOn(disk: ParkedBodies, body: Uint8Array): () => Uint8Array {
  return disk.fetch.bind(disk, disk.park(body), body.length);
}
