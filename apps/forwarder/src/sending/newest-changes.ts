import { setImmediate } from 'node:timers/promises';
import { type Database, openScratchDatabase, type SqlValue } from '@accession/disk';
import type { FeedChange, JobStore } from '@accession/jobs';
import { outgoingId } from '@accession/outgoing';
import type { Destination } from '../destination-file.ts';
import type { Progress } from '../progress.ts';

const SCHEMA = `CREATE TABLE newest (id TEXT UNIQUE, position INTEGER PRIMARY KEY, gone INTEGER);
  CREATE TABLE included (id TEXT PRIMARY KEY) WITHOUT ROWID; BEGIN`;
const PAGE = 100;
/** Where more unwanted changes than this lie between two wanted ones, the feed is read in two ranges. */
const LONGEST_GAP = 1000;

/**
 * For each record, the last change that a finished job has made to it after the destination's position. The positions
 * are kept in a scratch file, since a first send has one for every record of the catalogue.
 */
export class NewestChanges {
  readonly #database: Database;
  readonly #jobs: JobStore;
  #endPosition = 0;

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

  /**
   * The position that a complete send reaches: the feed's head, or just before the first change of an unfinished job.
   */
  get endPosition(): number {
    return this.#endPosition;
  }

  get isEmpty(): boolean {
    return this.#database.get('SELECT 1 FROM newest') === undefined;
  }

  /** In order of position. A record is gone if it was deleted, or its source is no longer listed. */
  async *pages({ onlyGone = false, withTexts = true }): AsyncIterable<FeedChange[]> {
    const gone = Number(onlyGone);
    for (let run = this.#nextRange(0, gone); run; run = this.#nextRange(run.until, gone)) {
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

  /** For `prefer`: adds a record whose own change may be long past. It counts as gone if it has something to delete. */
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

  #nextRange(after: number, gone: number): { after: number; until: number } | undefined {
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
    // The head is read first. Otherwise a job that began between the two reads would pass for finished.
    const head = await this.#jobs.feed.head();
    const unfinished = new Set((await this.#jobs.list({ unfinished: true })).map(({ id }) => id));
    this.#endPosition = head;
    const rows: SqlValue[][] = [];
    const insert = (): void => this.#database.insertAll('INSERT OR REPLACE INTO newest', rows.splice(0));
    for await (const change of this.#jobs.feed.read({ after, until: head })) {
      signal.throwIfAborted();
      const isListed = hasSource(change.source);
      if (!change.inCatalogue || !(isListed || sources.includes(change.source))) continue;
      const isGone = change.status === 'deleted' || !isListed;
      if (unfinished.has(change.job)) this.#endPosition = Math.min(this.#endPosition, change.position - 1);
      else if (rows.push([outgoingId(change), change.position, Number(isGone)]) === PAGE) insert();
    }
    insert();
  }
}
