import { isDeepStrictEqual } from 'node:util';
import type { TitleKeys } from '@accession/decisions';
import { type Database, openStore, type StoreFormat } from '@accession/disk';
import type { SourcedKey } from '@accession/outgoing';
import type { Format } from '@accession/records';
import type { Row } from './entries/row.ts';
import { SAME_TITLE_TERMS } from './terms.ts';

/** A record in a list of results. */
export interface Listed extends SourcedKey, Pick<Row, 'position'> {
  readonly title: string | null;
  readonly byline: string | null;
  readonly titleKeys: TitleKeys | undefined;
}

/** How far the index has read the feed, and of which job store. */
export interface Progress {
  readonly store: string;
  readonly position: number;
  /** Names the change at that position, which is another one in a store that was restored and has gone on. */
  readonly change: string;
}

type Stored = [position: number, source: string, format: Format, id: string, summary: string | null];

// A record's row in `words` has its position too. That table keeps no text, only what finds the row.
const TABLES = `
  CREATE TABLE records (
    position INTEGER PRIMARY KEY, source TEXT NOT NULL, format TEXT NOT NULL, id TEXT NOT NULL, summary TEXT,
    UNIQUE (source, format, id)
  );
  CREATE INDEX without_text ON records (position) WHERE summary IS NULL;
  CREATE VIRTUAL TABLE words USING fts5 (titles, others, tokenize = ascii, content = '', contentless_delete = 1);
  INSERT INTO words (words, rank) VALUES ('hashsize', 16000000), ('automerge', 8);`;
const FORMAT: StoreFormat = {
  name: 'the search index',
  version: 1,
  schema: `${TABLES}
    CREATE VIRTUAL TABLE terms USING fts5vocab (words, instance);
    CREATE TABLE progress (store TEXT, position INTEGER, change TEXT);
    INSERT INTO progress VALUES ('', 0, '');`,
};
const KEY = '(source, format, id) = (?, ?, ?)';

/** It holds nothing that cannot be made again. Several processes may write to it. */
export class SearchIndex {
  readonly #database: Database;

  static async open(path: string): Promise<SearchIndex> {
    return new SearchIndex(await openStore(path, FORMAT));
  }

  private constructor(database: Database) {
    this.#database = database;
    // What a loss of power takes from its end is read again.
    database.exec('PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16000');
  }

  progress(): Progress {
    const [store = '', position = 0, change = ''] =
      this.#database.get<[string, number, string]>('SELECT * FROM progress') ?? [];
    return { store, position, change };
  }

  /** The positions of the records that an FTS5 query finds, in rising order. */
  matching(query: string, limit: number): number[] {
    const select = 'SELECT json_group_array(rowid) FROM (SELECT rowid FROM words WHERE words MATCH ? LIMIT ?)';
    return JSON.parse(this.#database.get<[string]>(select, query, limit)?.[0] ?? '[]');
  }

  positionOf({ source, format, id }: SourcedKey): number | undefined {
    return this.#database.get<[number]>(`SELECT position FROM records WHERE ${KEY}`, source, format, id)?.[0];
  }

  /** In the order given, without those that have changed meanwhile. */
  at(positions: readonly number[]): Listed[] {
    const select = 'SELECT records.* FROM json_each(?) AS wanted JOIN records ON position = value ORDER BY wanted.key';
    return this.#database.all<Stored>(select, JSON.stringify(positions)).map(listed);
  }

  withoutText(after: number, limit: number): Listed[] {
    const select = 'SELECT * FROM records WHERE summary IS NULL AND position > ? ORDER BY position LIMIT ?';
    return this.#database.all<Stored>(select, after, limit).map(listed);
  }

  /** The next terms of title keys, each with the positions of the records that have it. */
  sameTitleTerms(after: string | undefined, limit: number): { last: string | undefined; shared: number[][] } {
    const select = `SELECT max(term), json_group_array(json(docs)) FILTER (WHERE count > 1) FROM (
      SELECT term, count(*) AS count, json_group_array(doc) AS docs FROM terms
      WHERE term >= ?1 AND term <= ?2 AND +term > ?1 GROUP BY term LIMIT ?3)`;
    const [first, end] = SAME_TITLE_TERMS;
    const [last, shared = '[]'] = this.#database.get<[string | null, string]>(select, after ?? first, end, limit) ?? [];
    return { last: last ?? undefined, shared: JSON.parse(shared) };
  }

  /** Takes the changes between two points of the feed. It gives `false` if another process has moved on from the first. */
  advance(from: Progress, to: Progress, changed: readonly SourcedKey[], rows: readonly Row[]): boolean {
    return this.#writeIfStillAt(from, to, () => {
      this.#remove(changed);
      this.#insert(rows);
    });
  }

  empty(from: Progress, store: string): void {
    this.#writeIfStillAt(from, { store, position: 0, change: '' }, () =>
      this.#database.exec(`DROP TABLE words; DROP TABLE records; ${TABLES}`),
    );
  }

  /** Gives records the words that they lacked, unless they have changed meanwhile. */
  fillInTexts(rows: readonly Row[]): void {
    this.#database.transaction(() => {
      const unchanged = rows.filter((row) => this.positionOf(row) === row.position);
      this.#remove(unchanged);
      this.#insert(unchanged);
    });
  }

  close(): void {
    this.#database.close();
  }

  #writeIfStillAt(from: Progress, { store, position, change }: Progress, work: () => void): boolean {
    return this.#database.transaction(() => {
      if (!isDeepStrictEqual(this.progress(), from)) return false;
      work();
      this.#database.run('UPDATE progress SET store = ?, position = ?, change = ?', store, position, change);
      return true;
    });
  }

  #remove(keys: readonly SourcedKey[]): void {
    const remove = `DELETE FROM records WHERE position IN (
      SELECT position FROM json_each(?) CROSS JOIN records
      ON (source, format, records.id) = (value ->> 0, value ->> 1, value ->> 2)) RETURNING position`;
    const json = JSON.stringify(keys.map(({ source, format, id }) => [source, format, id]));
    for (const [position] of this.#database.all<[number]>(remove, json))
      this.#database.run('DELETE FROM words WHERE rowid = ?', position);
  }

  #insert(rows: readonly Row[]): void {
    const records = rows.map(({ position, source, format, id, summary }) => [position, source, format, id, summary]);
    this.#database.insertAll('INSERT INTO records', records);
    // FTS5 writes out what it has gathered at each statement of several rows, so there is only one.
    const insert =
      'INSERT INTO words (rowid, titles, others) SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)';
    this.#database.run(insert, JSON.stringify(rows.map(({ position, titles, others }) => [position, titles, others])));
  }
}

function listed([position, source, format, id, summary]: Stored): Listed {
  const [title = null, byline = null, numbers, isPart] = JSON.parse(summary ?? '[]');
  return { position, source, format, id, title, byline, titleKeys: numbers ? { numbers, title, isPart } : undefined };
}
