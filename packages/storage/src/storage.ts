export type Content = string | AsyncIterable<string | Uint8Array>;

export interface StoredFile {
  readonly key: string;
  readonly content: Content;
}

/** One version of a file. Reading gives that version or fails, also when the file is replaced meanwhile. */
export interface OpenFile {
  readonly bytes: number;
  readonly modified: Date;
  /** It differs when the content does, and is fit for an ETag. */
  readonly version: string;
  /** From `start` up to, but without, `end`. */
  read(start: number, end: number): AsyncIterable<Uint8Array>;
  close(): Promise<void>;
}

/**
 * Files under keys like `a/b/c.json`. A file appears whole or not at all, and a change whose promise
 * has resolved survives a loss of power. A prefix ends in a slash.
 */
export interface Storage {
  /** For people: a path, or `s3://bucket`. */
  readonly location: string;
  write(key: string, content: Content): Promise<void>;
  /** Much quicker than writing the files one by one. They appear in any order. Each content is read before the next file is asked for. */
  writeAll(files: Iterable<StoredFile> | AsyncIterable<StoredFile>): Promise<void>;
  /** Fails if there is no such file. */
  read(key: string): AsyncIterable<Uint8Array>;
  /** Up to that many of its first bytes, or `undefined` if there is no such file. */
  readStart(key: string, bytes: number): Promise<Buffer | undefined>;
  /** Gives `undefined` if there is no such file. */
  open(key: string): Promise<OpenFile | undefined>;
  /** Every key below the prefix, in any order. */
  list(prefix: string): AsyncIterable<string>;
  /** The names of the folders directly below the prefix, in any order. */
  folders(prefix: string): Promise<string[]>;
  /** A key that is not there is no error. */
  remove(keys: readonly string[]): Promise<void>;
  close(): Promise<void>;
}
