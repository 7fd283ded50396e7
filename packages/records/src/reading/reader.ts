import type { Parsed, ReadOptions, Syntax } from './parsed.ts';

/** The start of an entry, by which its format is told. */
export interface Head {
  /** Up to `HEAD_BYTES` of them, as they came. */
  readonly bytes: Uint8Array;
  /** The same as text, with no byte order mark. What cannot be decoded is U+FFFD here. */
  readonly text: string;
  /** The entry ends here. */
  readonly whole: boolean;
}

export const HEAD_BYTES = 65_536;

export interface Reader {
  readonly syntax: Syntax;
  /** Also true of an entry that is damaged in its first record, so that the records after that one are read. */
  recognises(head: Head): boolean;
  /** An error thrown by `bytes` passes through untouched. */
  read(bytes: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncIterable<Parsed>;
}
