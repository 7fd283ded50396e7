/*
 * A harvest writes files into an empty folder, and the fetcher makes one delivery of them. The fetcher stores the new
 * bookmark in the same step that makes the delivery safe. If the harvest throws, or the process dies, the folder is
 * thrown away and the next harvest gets the old bookmark. So a harvest that broke off must throw.
 *
 * A `UsageError` says that only a person can help. After any other error, `serve` tries again later.
 */
import type { Logger } from '@accession/logger';
import type { HttpClient } from '../http-client.ts';

/** What one harvest tells the next. It is stored as JSON. */
export type Bookmark = Readonly<Record<string, unknown>>;

export interface HarvestRequest {
  /** The profile's `oai`, `set` and `prefix`. */
  readonly url: string;
  readonly set?: string | undefined;
  readonly prefix?: string | undefined;
  /** The profile says `complete: true`, so a whole harvest deletes the records that it lacks. */
  readonly isComplete: boolean;
  /** There is none the first time, after a change of `oai`, `set` or `prefix`, and under `fetch --again`. */
  readonly bookmark: Bookmark | undefined;
  readonly folder: string;
  /** The most bytes that the files may have together. */
  readonly mostBytes: number;
  /** How long a request that fails is tried again. */
  readonly retryMs: number;
  readonly http: HttpClient;
  readonly log: Logger;
  readonly signal: AbortSignal;
  /** Takes a few words for the progress bar. */
  readonly onProgress: (doing: string, share?: number) => void;
}

export interface Harvest {
  /** Names in the folder, in the order that they are to be read. With none, nothing is new, and no job is made. */
  readonly files: readonly string[];
  /** It is all that the provider holds. Otherwise it is incremental, and `complete: true` does not apply. */
  readonly isWhole: boolean;
  readonly bookmark: Bookmark;
}

export { harvest } from './harvest.ts';
