import { UsageError } from '@accession/config';
import { DestinationFault } from '../../kind.ts';

/** Where the files go. */
export interface Folder {
  /** The sizes of the files whose names begin so. */
  list(prefix: string): Promise<Map<string, number>>;
  read(name: string): AsyncIterable<Uint8Array>;
  write(name: string, content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<void>;
  rename(from: string, to: string): Promise<void>;
  /** A file that is not there is no fault. */
  remove(name: string): Promise<void>;
  close(): void;
}

/**
 * For `catch`. It turns a full disk or a lost connection into a `DestinationFault`, so that it is not logged as a bug.
 */
export function asFault(what: string, signal?: AbortSignal): (error: Error) => never {
  return (error) => {
    signal?.throwIfAborted();
    if (error instanceof DestinationFault || error instanceof UsageError) throw error;
    throw new DestinationFault(`${what}: ${error.message}`);
  };
}
