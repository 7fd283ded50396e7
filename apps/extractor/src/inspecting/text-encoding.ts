import { isAscii } from 'node:buffer';
import { TextDecoder } from 'node:util';
import { statedEncoding } from '@accession/records';

/** Finds the encoding of an entry that is text, while its bytes pass on their way to a reader. */
export class TextEncoding {
  readonly #utf8 = new TextDecoder('utf-8', { fatal: true });
  #seen: 'ascii' | 'utf-8' | 'other' = 'ascii';

  async *watch(content: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const piece of content) {
      if (this.#seen === 'utf-8' || (this.#seen === 'ascii' && !isAscii(piece))) this.#check(piece);
      yield piece;
    }
  }

  /** `given` is the encoding that the user named. */
  name(start: Uint8Array, given: string | undefined): string {
    const stated = statedEncoding(start);
    if (stated.startsWith('utf-16')) return stated;
    if (this.#seen !== 'other') return this.#seen;
    return given ?? (stated === 'utf-8' ? 'unknown' : stated);
  }

  #check(piece: Uint8Array): void {
    try {
      this.#utf8.decode(piece, { stream: true });
      this.#seen = 'utf-8';
    } catch {
      this.#seen = 'other';
    }
  }
}
