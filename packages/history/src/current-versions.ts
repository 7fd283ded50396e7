import { setImmediate } from 'node:timers/promises';
import { type Database, openScratchDatabase } from '@accession/disk';
import type { Feed, FeedChange, FeedRange, Job, Outcome } from '@accession/jobs';
import type { Format, MatchKeys, RecordKey } from '@accession/records';

/** What the ledger says that the catalogue holds under one key. */
export interface CurrentVersion extends RecordKey {
  readonly source: string;
  /** The position in the feed of the change that made this version. */
  readonly position: number;
  /** `undefined` where texts were not asked for, or where format 1 has pruned this one. */
  readonly text: string | undefined;
  readonly keys: MatchKeys | undefined;
}

type Row = [source: string, format: Format, id: string, position: number, text: Buffer | null, keys: string];

const SCHEMA = `
  CREATE TABLE versions (
    source TEXT, format TEXT, id TEXT, position INTEGER, job TEXT, text BLOB, keys TEXT, UNIQUE (source, format, id)
  ); BEGIN`;
const KEY = '(source, format, id) = (?, ?, ?)';
const ROWS_BETWEEN_PAUSES = 1000;

/** The catalogue as the feed tells it, in a scratch file: each record's last change, unless that deleted it. */
export class CurrentVersions {
  readonly #database: Database;

  static async open(scratch: string): Promise<CurrentVersions> {
    return new CurrentVersions(await openScratchDatabase(scratch, SCHEMA));
  }

  private constructor(database: Database) {
    this.#database = database;
  }

  async read(
    feed: Feed,
    range: FeedRange,
    signal?: AbortSignal,
    onChange?: (change: FeedChange) => void,
  ): Promise<void> {
    for await (const change of feed.read(range)) {
      signal?.throwIfAborted();
      if (!change.inCatalogue) continue;
      const { source, format, id, position, job, status, after } = change;
      const text = after === undefined ? null : Buffer.from(after);
      if (status === 'deleted') this.remove(source, change);
      else
        this.#database.run(
          'INSERT OR REPLACE INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)',
          source,
          format,
          id,
          position,
          job,
          text,
          JSON.stringify(change.keys ?? null),
        );
      onChange?.(change);
    }
  }

  /** Whether the record's current version is the one that this job made. */
  isFrom(job: Job, { format, id }: Outcome): boolean {
    return this.#database.get(`SELECT job FROM versions WHERE ${KEY}`, job.source, format, id)?.[0] === job.id;
  }

  get(source: string, { format, id }: RecordKey): CurrentVersion | undefined {
    const select = `SELECT source, format, id, position, text, keys FROM versions WHERE ${KEY}`;
    const row = this.#database.get<Row>(select, source, format, id);
    return row && versionOf(row);
  }

  remove(source: string, { format, id }: RecordKey): void {
    this.#database.run(`DELETE FROM versions WHERE ${KEY}`, source, format, id);
  }

  /** In order of source, format and id. */
  async *list(): AsyncIterable<CurrentVersion> {
    const next = `SELECT source, format, id, position, text, keys FROM versions
      WHERE (source, format, id) > (?, ?, ?) ORDER BY 1, 2, 3 LIMIT 1`;
    let row = this.#database.get<Row>(next, '', '', '');
    for (let turn = 1; row; row = this.#database.get<Row>(next, row[0], row[1], row[2]), turn++) {
      yield versionOf(row);
      if (turn % ROWS_BETWEEN_PAUSES === 0) await setImmediate();
    }
  }

  close(): void {
    this.#database.close();
  }
}

function versionOf([source, format, id, position, text, keys]: Row): CurrentVersion {
  return { source, format, id, position, text: text?.toString(), keys: JSON.parse(keys) ?? undefined };
}
