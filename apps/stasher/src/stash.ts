import type { Logger } from '@accession/logger';
import type { Storage } from '@accession/storage';

export interface Buckets {
  readonly archive: Storage;
  readonly query: Storage;
}

/** What every step of one run works with. */
export interface Stash extends Buckets {
  readonly log: Logger;
  readonly signal: AbortSignal;
  /** A folder for what is too large for memory. */
  readonly scratch: string;
  /** When the run began. */
  readonly now: Date;
  /** Throws if the run was stopped, or another process has taken over. It comes before each file that vouches for others. */
  checkTurn(): Promise<void>;
}
