import { createHash } from 'node:crypto';
import { type FileHandle, open, rm } from 'node:fs/promises';
import type { Dump, Extension } from './manifest.ts';

const FULL_BYTES = 1024 * 1024;
const MOST_BYTES_PER_UNIT = 3;

/** Writes one dump and measures it. `add` only collects: await `flush` whenever `isFull`. */
export class DumpWriter {
  entities = 0;
  triples = 0;
  readonly #path: string;
  readonly #file: FileHandle;
  readonly #identity: Pick<Dump, 'name' | 'extension'>;
  readonly #hash = createHash('sha256');
  /** One fills while the other is written. New buffers for each write would keep the garbage collector busy. */
  #filling = Buffer.allocUnsafe(2 * FULL_BYTES);
  #spare = Buffer.allocUnsafe(2 * FULL_BYTES);
  #filled = 0;
  #bytes = 0;
  #writing: Promise<void> = Promise.resolve();

  static async open(path: string, name: string, extension: Extension): Promise<DumpWriter> {
    return new DumpWriter(path, await open(path, 'wx'), { name, extension });
  }

  private constructor(path: string, file: FileHandle, identity: Pick<Dump, 'name' | 'extension'>) {
    this.#path = path;
    this.#file = file;
    this.#identity = identity;
  }

  get isFull(): boolean {
    return this.#filled >= FULL_BYTES;
  }

  add(text: string): this {
    this.#makeRoom(text.length * MOST_BYTES_PER_UNIT);
    this.#filled += this.#filling.write(text, this.#filled);
    return this;
  }

  /** Adds a record, a resource or a row, and counts it. */
  addEntity(text: string, triples = 0): void {
    this.add(text);
    this.entities += 1;
    this.triples += triples;
  }

  /** Adds many that are bytes already, and flushes if need be. */
  async addPiece({
    bytes,
    entities,
    triples,
  }: {
    bytes: Uint8Array;
    entities: number;
    triples: number;
  }): Promise<void> {
    this.#makeRoom(bytes.length);
    this.#filling.set(bytes, this.#filled);
    this.#filled += bytes.length;
    this.entities += entities;
    this.triples += triples;
    if (this.isFull) await this.flush();
  }

  /** Waits only for the write before this one, so the disk works while the next texts are made. */
  async flush(): Promise<void> {
    await this.#writing;
    const bytes = this.#filling.subarray(0, this.#filled);
    [this.#filling, this.#spare, this.#filled] = [this.#spare, this.#filling, 0];
    this.#bytes += bytes.length;
    this.#writing = this.#file.appendFile(bytes);
    this.#writing.catch(() => {}); // The next flush, or `finish`, reports it.
    this.#hash.update(bytes);
  }

  async finish(): Promise<Dump> {
    await this.flush();
    await this.#writing;
    await this.#file.sync();
    await this.#file.close();
    const { entities, triples } = this;
    return { ...this.#identity, bytes: this.#bytes, sha256: this.#hash.digest('hex'), entities, triples };
  }

  async discard(): Promise<void> {
    await this.#file.close();
    await rm(this.#path, { force: true });
  }

  #makeRoom(bytes: number): void {
    const needed = this.#filled + bytes;
    if (needed > this.#filling.length) this.#filling = Buffer.concat([this.#filling], needed + FULL_BYTES);
  }
}
