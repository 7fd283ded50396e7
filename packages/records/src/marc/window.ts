import { type Raw, rawOf } from './frame.ts';

/** The part of an entry that a reader still needs: the open frame, and what it has not looked at yet. */
export class Window {
  raw: Raw = '';
  /** The reader has looked at all before this index. */
  at = 0;
  /** No more will come. */
  ended = false;
  readonly maxFrameBytes: number;
  /** The byte of the entry at which `raw` starts. */
  #offset = 0;
  #isOpen = false;
  #start = { byte: 0, line: 1 };
  #line = 1;
  #linesCountedTo = 0;

  constructor(maxFrameBytes: number) {
    this.maxFrameBytes = maxFrameBytes;
  }

  /** Begins a frame, and forgets one that is open. */
  open(index: number): void {
    this.#isOpen = true;
    this.#start = { byte: this.#offset + index, line: this.lineAt(index) };
  }

  /** The open frame up to this index, unless that is over the size limit. */
  frameTo(index: number): Raw | undefined {
    const start = this.#start.byte - this.#offset;
    return start < 0 || index - start > this.maxFrameBytes ? undefined : this.raw.slice(start, index);
  }

  close(index: number): { raw: Raw | undefined; place: { byte: number; line: number } } {
    this.#isOpen = false;
    return { raw: this.frameTo(index), place: this.#start };
  }

  /** Indexes must be asked for in rising order. */
  lineAt(index: number): number {
    const passed = this.raw.slice(this.#linesCountedTo, index);
    for (let at = passed.indexOf('\n'); at >= 0; at = passed.indexOf('\n', at + 1)) this.#line += 1;
    this.#linesCountedTo += passed.length;
    return this.#line;
  }

  /** Calls `scan` after each piece of the entry, and once more at its end. */
  async *slide<T>(bytes: AsyncIterable<Uint8Array>, scan: () => T): AsyncGenerator<T> {
    for await (const piece of bytes) {
      this.#append(rawOf(piece));
      yield scan();
    }
    this.ended = true;
    yield scan();
  }

  #append(piece: Raw): void {
    const start = this.#isOpen ? this.#start.byte - this.#offset : this.at;
    const needless = start < 0 || this.at - start > this.maxFrameBytes ? this.at : start;
    this.lineAt(needless);
    this.raw = this.raw.slice(needless) + piece;
    this.at -= needless;
    this.#linesCountedTo -= needless;
    this.#offset += needless;
  }
}
