import { writeFileSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { openScratchFile } from '@accession/disk';
import { BETWEEN_ITEMS } from '../stored-list.ts';

const MOST_HELD_CHARACTERS = 256 * 1024;

/** Holds a day's deposits on disk until their total, which the archive states first, is known. */
export class Spool {
  readonly #file: FileHandle;
  #held = '';
  #total = 0;

  static async open(scratch: string): Promise<Spool> {
    return new Spool(await openScratchFile(scratch));
  }

  private constructor(file: FileHandle) {
    this.#file = file;
  }

  get total(): number {
    return this.#total;
  }

  add(deposit: string): void {
    this.#held += this.#total++ === 0 ? deposit : BETWEEN_ITEMS + deposit;
    if (this.#held.length < MOST_HELD_CHARACTERS) return;
    writeFileSync(this.#file.fd, this.#held);
    this.#held = '';
  }

  async *text(): AsyncIterable<string | Uint8Array> {
    yield* this.#file.createReadStream({ start: 0, autoClose: false, highWaterMark: MOST_HELD_CHARACTERS });
    yield this.#held;
  }

  close(): Promise<void> {
    return this.#file.close();
  }
}
