import { setImmediate } from 'node:timers/promises';
import type { Database } from '@accession/disk';
import { changesIn, type Feed, type FeedChange, type FeedRange, isInRange } from '../feed.ts';
import { RowTable } from './row-table.ts';

type ChunkRow = [number: number, job: string, source: string, step: number | null, at: string, position: number];

const CHUNKS = 'SELECT chunks.number, id, source, step, committed, position FROM chunks JOIN jobs ON jobs.number = job';

export function feedHead(database: Database): number {
  return database.get<[number | null]>('SELECT max(position) FROM chunks WHERE position IS NOT NULL')?.[0] ?? 0;
}

/** A commit takes its positions under the store's one write lock, so they become visible in order. */
export class SqliteFeed implements Feed {
  readonly #database: Database;
  readonly #rows: RowTable;

  constructor(database: Database) {
    this.#database = database;
    this.#rows = new RowTable(database);
  }

  async head(): Promise<number> {
    return feedHead(this.#database);
  }

  async *read(range: FeedRange): AsyncIterable<FeedChange> {
    const next = `${CHUNKS} WHERE position > ? ORDER BY position LIMIT 1`;
    for (let reached = range.after; reached < (range.until ?? Number.POSITIVE_INFINITY); await setImmediate()) {
      const chunk = this.#database.get<ChunkRow>(next, reached);
      if (!chunk) return;
      yield* this.#changesOf(chunk, range.withTexts ?? false).filter((change) => isInRange(change, range));
      reached = chunk[5];
    }
  }

  async *ofJob(job: string): AsyncIterable<FeedChange> {
    for (const chunk of this.#database.all<ChunkRow>(`${CHUNKS} WHERE id = ? AND +position ORDER BY +position`, job)) {
      yield* this.#changesOf(chunk, true);
      await setImmediate();
    }
  }

  #changesOf([number, job, source, step, committedAt, position]: ChunkRow, withTexts: boolean): FeedChange[] {
    const chunk = { job, source, inCatalogue: step !== null, committedAt, position };
    return changesIn(chunk, this.#rows.read(number, withTexts));
  }
}
