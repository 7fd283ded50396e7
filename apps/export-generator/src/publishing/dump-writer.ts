import { createHash } from 'node:crypto';
import { type FileHandle, open, rm } from 'node:fs/promises';
import type { Dump, Extension } from './manifest.ts';

const BUFFER_BYTES = 1024 * 1024;
const MOST_BYTES_PER_UNIT = 3;

/** Writes one dump and measures it. `add` only collects: await `flush` whenever `isFull`. */
export class DumpWriter {
  entities = 0;
  triples = 0;
  readonly #path: string;
  readonly #file: FileHandle;
  readonly #identity: Pick<Dump, 'name' | 'extension'>;
  readonly #hash = createHash('sha256');
  #texts: string[] = [];
  #length = 0;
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
    return this.#length >= BUFFER_BYTES;
  }

  add(text: string): this {
    this.#texts.push(text);
    this.#length += text.length;
    return this;
  }

  /** Adds a record, a resource or a row, and counts it. */
  addEntity(text: string, triples = 0): void {
    this.add(text);
    this.entities += 1;
    this.triples += triples;
  }

  /** Waits only for the write before this one, so the disk works while the next texts are made. */
  async flush(): Promise<void> {
    // Joining first would widen all the texts to two bytes a character as soon as one of them needs it.
    const buffer = Buffer.allocUnsafe(this.#length * MOST_BYTES_PER_UNIT);
    let size = 0;
    for (const text of this.#texts) size += buffer.write(text, size);
    const bytes = buffer.subarray(0, size);
    this.#texts = [];
    this.#length = 0;
    this.#bytes += size;
    this.#hash.update(bytes);
    await this.#writing;
    this.#writing = this.#file.appendFile(bytes);
    this.#writing.catch(() => {}); // The next flush, or `finish`, reports it.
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
}
