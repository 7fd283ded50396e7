export type Bytes = AsyncIterable<Buffer>;

/** An entry as the reader of one format gives it. Its content is read to the end before the next is asked for. */
export interface Member {
  readonly name: string;
  readonly kind: 'file' | 'other';
  /** Not every archive says. */
  readonly modifiedAt: Date | undefined;
  readonly content: Bytes;
}
