import { readSync, writeSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';

const BLOCK_BYTES = 32_768;

/**
 * Message bodies in a scratch file. Its blocks are used again, so it is no larger than the most that it held at once.
 * The writes are synchronous on purpose: no socket is read meanwhile, so the broker cannot send faster than the disk takes.
 */
export class ParkedBodies {
  readonly #file: FileHandle;
  readonly #free: number[] = [];
  #blocks = 0;

  constructor(file: FileHandle) {
    this.#file = file;
  }

  /** Gives the blocks that now hold it. */
  park(body: Uint8Array): number[] {
    return Array.from({ length: Math.ceil(body.length / BLOCK_BYTES) }, (_, index) => {
      const block = this.#free.pop() ?? this.#blocks++;
      const part = body.subarray(index * BLOCK_BYTES, (index + 1) * BLOCK_BYTES);
      const written = writeSync(this.#file.fd, part, 0, part.length, block * BLOCK_BYTES);
      if (written < part.length) throw new Error('the disk of the data folder is full');
      return block;
    });
  }

  fetch(blocks: readonly number[], size: number): Uint8Array {
    const body = Buffer.alloc(size);
    for (const [index, block] of blocks.entries()) {
      const part = body.subarray(index * BLOCK_BYTES, (index + 1) * BLOCK_BYTES);
      readSync(this.#file.fd, part, 0, part.length, block * BLOCK_BYTES);
      this.#free.push(block);
    }
    return body;
  }

  close(): Promise<void> {
    return this.#file.close();
  }
}
