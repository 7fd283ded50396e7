import { cutShort } from './damage.ts';
import type { Bytes } from './entry.ts';

const NOTHING: Buffer = Buffer.alloc(0);

/** Reads a stream in pieces of a chosen size. Leaving a loop over it does not end the stream; `close` does. */
export class ByteReader {
  /** How many bytes have been read. */
  position = 0;
  readonly #source: AsyncIterator<Buffer>;
  #held = NOTHING;
  #ended = false;
  #failure: { error: unknown } | undefined;

  constructor(source: Bytes) {
    this.#source = source[Symbol.asyncIterator]();
  }

  /** The next bytes, which stay to be read. There are fewer only at the end. */
  async peek(length: number): Promise<Buffer> {
    const pieces = this.#held.length > 0 ? [this.#held] : [];
    for (let size = this.#held.length; size < length; ) {
      const piece = await this.#pull();
      if (!piece) break;
      pieces.push(piece);
      size += piece.length;
    }
    this.#held = pieces.length > 1 ? Buffer.concat(pieces) : (pieces[0] ?? NOTHING);
    return this.#held.subarray(0, length);
  }

  /** The next bytes. There are fewer only at the end. */
  async read(length: number): Promise<Buffer> {
    if (this.#held.length < length) await this.peek(length);
    return this.#take(length);
  }

  /** Exactly that many of the next bytes, or an error that says what is cut short. */
  async readWhole(length: number, what: string): Promise<Buffer> {
    const bytes = await this.read(length);
    if (bytes.length < length) throw cutShort(what);
    return bytes;
  }

  /** Whatever is at hand, up to that length, without copying; `undefined` at the end. */
  async next(most = Number.POSITIVE_INFINITY): Promise<Buffer | undefined> {
    if (this.#held.length === 0) this.#held = (await this.#pull()) ?? NOTHING;
    return this.#held.length === 0 ? undefined : this.#take(most);
  }

  /** The next bytes as a stream, which is shorter only at the end. */
  async *stream(length = Number.POSITIVE_INFINITY): AsyncGenerator<Buffer> {
    for (let left = length; left > 0; ) {
      const piece = await this.next(left);
      if (!piece) return;
      left -= piece.length;
      yield piece;
    }
  }

  /** Reads to the end, which is where checksums are compared. */
  async drain(): Promise<void> {
    while (await this.next());
  }

  async close(): Promise<void> {
    if (!this.#ended) await this.#source.return?.();
  }

  #take(length: number): Buffer {
    const piece = this.#held.subarray(0, length);
    this.#held = piece.length === this.#held.length ? NOTHING : this.#held.subarray(length);
    this.position += piece.length;
    return piece;
  }

  // A generator that has thrown looks finished afterwards, so a caught fault would pass for a clean end.
  async #pull(): Promise<Buffer | undefined> {
    if (this.#failure) throw this.#failure.error;
    try {
      while (!this.#ended) {
        const { done, value } = await this.#source.next();
        if (done) this.#ended = true;
        else if (value.length > 0) return value;
      }
      return undefined;
    } catch (error) {
      this.#failure = { error };
      throw error;
    }
  }
}
