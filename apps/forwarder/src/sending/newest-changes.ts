import { setImmediate } from 'node:timers/promises';
import { type Database, openScratchDatabase, type SqlValue } from '@accession/disk';
import type { FeedChange, JobStore } from '@accession/jobs';
import { outgoingId } from '@accession/outgoing';

const SCHEMA = 'CREATE TABLE newest (id TEXT UNIQUE, position INTEGER PRIMARY KEY, gone INTEGER); BEGIN';
const PAGE = 100;

export interface Choice {
  /** The position up to which the feed has been dealt with. */
  readonly after: number;
  /** Whether a change is of interest at all. */
  wants(change: FeedChange): boolean;
  /** Whether it is plain without its text that the destination is not to have the record. */
  isGone(change: FeedChange): boolean;
  readonly signal: AbortSignal;
}

/** For each record, the last change that a finished job has made to it after a position. They are in a scratch file. */
export class NewestChanges {
  readonly #database: Database;
  readonly #jobs: JobStore;
  #reach = 0;

  static async read(jobs: JobStore, scratch: string, choice: Choice): Promise<NewestChanges> {
    const changes = new NewestChanges(await openScratchDatabase(scratch, SCHEMA), jobs);
    try {
      await changes.#fill(choice);
      return changes;
    } catch (error) {
      changes.close();
      throw error;
    }
  }

  private constructor(database: Database, jobs: JobStore) {
    this.#database = database;
    this.#jobs = jobs;
  }

  /** The position that is reached once all are dealt with: the head, or just before an unfinished job's first change. */
  get reach(): number {
    return this.#reach;
  }

  get isEmpty(): boolean {
    return this.#database.get('SELECT 1 FROM newest') === undefined;
  }

  /** In order of position. */
  async *pages({ onlyGone = false, withTexts = true }): AsyncIterable<FeedChange[]> {
    const gone = Number(onlyGone);
    const select = 'SELECT min(position), max(position) FROM newest WHERE gone >= ?';
    const [first, until] = this.#database.get<[number | null, number | null]>(select, gone) ?? [];
    if (!first || !until) return;
    const page: FeedChange[] = [];
    for await (const change of this.#jobs.feed.read({ after: first - 1, until, withTexts })) {
      if (page.push(change) < PAGE && change.position < until) continue;
      const chosen = 'SELECT position FROM newest WHERE position BETWEEN ? AND ? AND gone >= ?';
      const positions = new Set(this.#database.all(chosen, page[0]?.position ?? 0, change.position, gone).flat());
      yield page.splice(0).filter(({ position }) => positions.has(position));
      await setImmediate();
    }
  }

  close(): void {
    this.#database.close();
  }

  async #fill({ after, wants, isGone, signal }: Choice): Promise<void> {
    // In this order, since a job may begin meanwhile.
    const head = await this.#jobs.feed.head();
    const unfinished = new Set((await this.#jobs.list({ unfinished: true })).map(({ id }) => id));
    this.#reach = head;
    const rows: SqlValue[][] = [];
    const insert = (): void => this.#database.insertAll('INSERT OR REPLACE INTO newest', rows.splice(0));
    for await (const change of this.#jobs.feed.read({ after, until: head })) {
      signal.throwIfAborted();
      if (!change.inCatalogue || !wants(change)) continue;
      if (unfinished.has(change.job)) this.#reach = Math.min(this.#reach, change.position - 1);
      else if (rows.push([outgoingId(change), change.position, Number(isGone(change))]) === PAGE) insert();
    }
    insert();
  }
}
