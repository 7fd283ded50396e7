/** One file inside a delivery, or the delivery itself where that is a bare file. Folders are not entries. */
export interface Entry {
  /** Its name, after the names of the archives inside the delivery that hold it. Empty for a bare file. */
  readonly path: readonly string[];
  /** `other` is a link, a device or the like, which has no content. */
  readonly kind: 'file' | 'other';
  readonly modifiedAt: Date;
  /** Whether reading it would fail if it were cut short. That is not so for a bare file, or one in a `.Z`. */
  readonly hasEndMark: boolean;
  /** Can be read once, until the next entry is asked for. What is left unread is still checked. */
  readonly content: AsyncIterable<Uint8Array>;
}

/** The delivery itself is at fault: damaged, encrypted, of an unknown kind, or past a limit. */
export class BadDelivery extends Error {
  override readonly name = 'BadDelivery';
}

export type Bytes = AsyncIterable<Buffer>;

/** An entry as the reader of one format gives it. Its content is read to the end before the next is asked for. */
export interface Member {
  readonly name: string;
  readonly kind: 'file' | 'other';
  /** Not every archive says. */
  readonly modifiedAt: Date | undefined;
  readonly content: Bytes;
}
