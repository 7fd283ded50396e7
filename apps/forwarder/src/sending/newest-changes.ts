import { setImmediate } from 'node:timers/promises';
import { type Database, openScratchDatabase, type SqlValue } from '@accession/disk';
import type { FeedChange, JobStore } from '@accession/jobs';
import { outgoingId } from '@accession/outgoing';
import type { Destination } from '../destination-file.ts';
import type { Progress } from '../progress.ts';

const SCHEMA = `CREATE TABLE newest (id TEXT UNIQUE, position INTEGER PRIMARY KEY, gone INTEGER);
  CREATE TABLE included (id TEXT PRIMARY KEY) WITHOUT ROWID; BEGIN`;
const PAGE = 100;
/** Over a longer stretch of changes that are not wanted, the feed is not read through. */
const LONGEST_GAP = 1000;

/** For each record, the last change that a finished job has made to it after the destination's position. They are in a scratch file. */
export class NewestChanges {
  readonly #database: Database;
  readonly #jobs: JobStore;
  #reach = 0;

  static async read(
    jobs: JobStore,
    scratch: string,
    destination: Destination,
    progress: Progress,
    signal: AbortSignal,
  ): Promise<NewestChanges> {
    const changes = new NewestChanges(await openScratchDatabase(scratch, SCHEMA), jobs);
    try {
      await changes.#fill(destination, progress, signal);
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

  /** In order of position. A record is gone if it was deleted, or its source is no longer listed. */
  async *pages({ onlyGone = false, withTexts = true }): AsyncIterable<FeedChange[]> {
    const gone = Number(onlyGone);
    for (let run = this.#runAfter(0, gone); run; run = this.#runAfter(run.until, gone)) {
      const page: FeedChange[] = [];
      for await (const change of this.#jobs.feed.read({ ...run, withTexts })) {
        if (page.push(change) < PAGE && change.position < run.until) continue;
        const chosen = 'SELECT position FROM newest WHERE position BETWEEN ? AND ? AND gone >= ?';
        const positions = new Set(this.#database.all(chosen, page[0]?.position ?? 0, change.position, gone).flat());
        yield page.splice(0).filter(({ position }) => positions.has(position));
        await setImmediate();
      }
    }
  }

  /** Adds a record whose own change may be long past. It counts as gone if it has something to delete. */
  include(id: string, position: number, isGone: boolean): void {
    const isKnown = this.#database.run('UPDATE newest SET gone = ? WHERE id = ?', Number(isGone), id) > 0;
    if (!isKnown) this.#database.run('INSERT INTO newest VALUES (?, ?, ?)', id, position, Number(isGone));
    this.#database.run('INSERT OR IGNORE INTO included VALUES (?)', id);
  }

  isIncluded(id: string): boolean {
    return this.#database.get('SELECT 1 FROM included WHERE id = ?', id) !== undefined;
  }

  close(): void {
    this.#database.close();
  }

  #runAfter(after: number, gone: number): { after: number; until: number } | undefined {
    const next = 'SELECT position FROM newest WHERE position > ? AND gone >= ? ORDER BY position LIMIT 1';
    const last = 'SELECT max(position) FROM newest WHERE position BETWEEN ? AND ? AND gone >= ?';
    const [first] = this.#database.get<[number]>(next, after, gone) ?? [];
    if (first === undefined) return undefined;
    for (let until = first; ; ) {
      const [further = until] = this.#database.get<[number]>(last, until, until + LONGEST_GAP, gone) ?? [];
      if (further === until) return { after: first - 1, until };
      until = further;
    }
  }

  async #fill({ hasSource }: Destination, { position: after, sources }: Progress, signal: AbortSignal): Promise<void> {
    // In this order, since a job may begin meanwhile.
    const head = await this.#jobs.feed.head();
    const unfinished = new Set((await this.#jobs.list({ unfinished: true })).map(({ id }) => id));
    this.#reach = head;
    const rows: SqlValue[][] = [];
    const insert = (): void => this.#database.insertAll('INSERT OR REPLACE INTO newest', rows.splice(0));
    for await (const change of this.#jobs.feed.read({ after, until: head })) {
      signal.throwIfAborted();
      const isListed = hasSource(change.source);
      if (!change.inCatalogue || !(isListed || sources.includes(change.source))) continue;
      const isGone = change.status === 'deleted' || !isListed;
      if (unfinished.has(change.job)) this.#reach = Math.min(this.#reach, change.position - 1);
      else if (rows.push([outgoingId(change), change.position, Number(isGone)]) === PAGE) insert();
    }
    insert();
  }
}
