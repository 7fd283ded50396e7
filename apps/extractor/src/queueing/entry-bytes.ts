import { createHash, type Hash } from 'node:crypto';

const TAIL_BYTES = 4096;

/** An entry's content on its way to a reader. What the entry turns out to need is kept as it passes. */
export class EntryBytes implements AsyncIterable<Uint8Array> {
  readonly #source: AsyncIterator<Uint8Array>;
  #room: number;
  #kept: Uint8Array[] | undefined = [];
  #lastPieces: Uint8Array[] = [];
  #hash: Hash | undefined = createHash('sha256');

  constructor(content: AsyncIterable<Uint8Array>, keepUpTo: number) {
    this.#source = content[Symbol.asyncIterator]();
    this.#room = keepUpTo;
  }

  /** A reader that stops early does not close it, so that the rest can still be had. */
  [Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
    return { next: () => this.#next() };
  }

  /** Only RDF needs the digest, and it is not free. */
  stopHashing(): void {
    this.#hash = undefined;
  }

  /** Of what has been read, unless hashing was stopped. */
  digest(): string | undefined {
    return this.#hash?.digest('hex');
  }

  /** The last bytes that have been read, a character for each. */
  tail(): string {
    return Buffer.concat(this.#lastPieces).subarray(-TAIL_BYTES).toString('latin1');
  }

  /** All of the entry, unless it is too large to keep. */
  async whole(): Promise<Uint8Array | undefined> {
    while (this.#kept && !(await this.#next()).done);
    return this.#kept && Buffer.concat(this.#kept);
  }

  async #next(): Promise<IteratorResult<Uint8Array>> {
    const next = await this.#source.next();
    if (next.done) return next;
    this.#hash?.update(next.value);
    this.#lastPieces = [...this.#lastPieces.slice(-1), next.value];
    this.#room -= next.value.length;
    if (this.#room < 0) this.#kept = undefined;
    this.#kept?.push(next.value);
    return next;
  }
}
