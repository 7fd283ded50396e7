import { Damage } from '../damage.ts';

export function damagedHeader(): Damage {
  return new Damage("the 7z's directory is damaged");
}

/** Values that are read from the header only when they are asked for, in order. */
export type Column<T> = () => T;

/**
 * Reads a 7z header. That holds a column of each property, not a row for each file. Columns are read side by side, each
 * by a cursor of its own, so that memory does not hold an object for every file.
 */
export class Cursor {
  readonly #bytes: Buffer;
  #position = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  fork(): Cursor {
    return new Cursor(this.#bytes.subarray(this.#position));
  }

  bytes(length: number): Buffer {
    if (this.#position + length > this.#bytes.length) throw damagedHeader();
    this.#position += length;
    return this.#bytes.subarray(this.#position - length, this.#position);
  }

  byte(): number {
    const byte = this.#bytes[this.#position++];
    if (byte === undefined) throw damagedHeader();
    return byte;
  }

  /** Takes the next byte if it is that one. */
  has(id: number): boolean {
    if (this.#bytes[this.#position] !== id) return false;
    this.#position++;
    return true;
  }

  expect(id: number): void {
    if (!this.has(id)) throw damagedHeader();
  }

  /** The first byte's leading ones count the bytes that follow, lowest first; the rest of it is the highest part. */
  number(): number {
    const first = this.byte();
    const following = Math.clz32(~(first << 24));
    let value = (first & (0x7f >> following)) * 256 ** following;
    for (let place = 0; place < following; place++) value += this.byte() * 256 ** place;
    return value;
  }

  /** UTF-16, ended by a NUL. */
  name(): string {
    const start = this.#position;
    while ((this.byte() | this.byte()) !== 0);
    return this.#bytes.toString('utf16le', start, this.#position - 2);
  }

  /** Passes over that many values, and gives them as a column. */
  column<T>(count: number, read: (cursor: Cursor) => T): Column<T> {
    const cursor = this.fork();
    for (let index = 0; index < count; index++) read(this);
    return () => read(cursor);
  }

  /** A column of bits, highest first. */
  flags(): Column<boolean> {
    let byte = 0;
    let index = 0;
    return () => {
      if (index % 8 === 0) byte = this.byte();
      return (byte & (0x80 >> (index++ % 8))) !== 0;
    };
  }

  /** A column in which some values, all of one width, may be missing. Those of files have a zero byte before them. */
  optionals(count: number, width: number, options = { zeroByte: false }): Column<Buffer | undefined> {
    const flags = this.byte() === 0 ? this.bytes(Math.ceil(count / 8)) : undefined;
    const presence = (): Column<boolean> => (flags ? new Cursor(flags).flags() : () => true);
    let present = flags ? 0 : count;
    for (let index = 0, isPresent = presence(); flags && index < count; index++) present += Number(isPresent());
    if (options.zeroByte) this.expect(0);
    const values = new Cursor(this.bytes(present * width));
    const isPresent = presence();
    return () => (isPresent() ? values.bytes(width) : undefined);
  }
}
