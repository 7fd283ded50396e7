import { type Database, openStore, type StoreFormat } from '@accession/disk';
import type { FeedChange } from '@accession/jobs';
import type { SourcedKey } from '@accession/outgoing';
import type { Format } from '@accession/records';

/** Lists are in this order. `place` is the feed's position of the record's last change when it got its datestamp. */
export interface ListKey {
  readonly time: number;
  readonly place: number;
}

export interface Header extends SourcedKey, ListKey {
  readonly isDeleted: boolean;
}

export interface Selection {
  readonly formats: readonly Format[];
  readonly source: string | undefined;
  readonly after: ListKey;
  readonly until: number;
}

/** The last edition that the index has whole, and how far it has read the feed, which may be further. */
export interface Progress {
  readonly store: string;
  readonly edition: number;
  readonly time: number;
  readonly position: number;
}

/** What an edition does to the records whose last change lies in a range of the feed. */
export interface Stamping {
  readonly time: number;
  readonly after: number;
  readonly until: number;
  readonly listed: readonly string[];
  /** Changes after this position are new in the edition. */
  readonly newAfter: number;
  /** Whether what came and went since the edition before was public meanwhile. */
  readonly wasPublicThroughout: boolean;
  readonly hidesOtherFields: boolean;
}

// `position` and `held` say what the feed says. The rest is the header, and is NULL for a record that was never public.
const FORMAT: StoreFormat = {
  name: 'the index of OAI-PMH',
  version: 1,
  schema: `
    CREATE TABLE records (
      position INTEGER PRIMARY KEY, source TEXT NOT NULL, format TEXT NOT NULL, id TEXT NOT NULL, held INTEGER NOT NULL,
      deleted INTEGER, time INTEGER, place INTEGER,
      UNIQUE (source, format, id)
    );
    CREATE INDEX in_order ON records (format, time, place) WHERE time IS NOT NULL;
    CREATE INDEX in_set ON records (source, format, time, place) WHERE time IS NOT NULL;
    CREATE TABLE sources (name TEXT PRIMARY KEY);
    CREATE TABLE progress (store TEXT, edition INTEGER, time INTEGER, position INTEGER);
    INSERT INTO progress VALUES ('', 0, 0, 0);`,
};

type Row = [source: string, format: Format, id: string, deleted: number, time: number, place: number];
const HEADERS = 'SELECT source, format, id, deleted, time, place FROM records';

/** Each record's header. It holds no texts, and nothing that cannot be made again. */
export class HeaderIndex {
  readonly #database: Database;

  static async open(path: string): Promise<HeaderIndex> {
    return new HeaderIndex(await openStore(path, FORMAT));
  }

  private constructor(database: Database) {
    this.#database = database;
    // Writes need not be durable: whatever a loss of power takes is read from the feed again.
    database.exec('PRAGMA synchronous = NORMAL');
  }

  find({ source, format, id }: SourcedKey): Header | undefined {
    const select = `${HEADERS} WHERE (source, format, id) = (?, ?, ?) AND time IS NOT NULL`;
    const row = this.#database.get<Row>(select, source, format, id);
    return row && headerOf(row);
  }

  list({ formats, source, after, until }: Selection, limit: number): Header[] {
    const [from, values] = source === undefined ? ['in_order WHERE', []] : ['in_set WHERE source = ? AND', [source]];
    const select = `${HEADERS} INDEXED BY ${from} format = ? AND (time, place) > (?, ?) AND time <= ?
      ORDER BY time, place LIMIT ?`;
    return formats
      .flatMap((format) => this.#database.all<Row>(select, ...values, format, after.time, after.place, until, limit))
      .map(headerOf)
      .sort((a, b) => a.time - b.time || a.place - b.place)
      .slice(0, limit);
  }

  /** All sources, also those that are not public. */
  sources(): string[] {
    return this.#database.all<[string]>('SELECT name FROM sources ORDER BY 1').flat();
  }

  progress(): Progress {
    const [store = '', edition = 0, time = 0, position = 0] =
      this.#database.get<[string, number, number, number]>('SELECT * FROM progress') ?? [];
    return { store, edition, time, position };
  }

  empty(store: string): void {
    this.#database.transaction(() => {
      this.#database.exec('DELETE FROM records; DELETE FROM sources');
      this.#database.run('UPDATE progress SET store = ?, edition = 0, time = 0, position = 0', store);
    });
  }

  /** Takes changes that follow each other in the feed. No header changes yet. */
  take(edition: number, changes: readonly FeedChange[]): void {
    const upsert = `INSERT INTO records (position, source, format, id, held) VALUES (?, ?, ?, ?, ?)
      ON CONFLICT (source, format, id) DO UPDATE SET position = excluded.position, held = excluded.held`;
    this.#whileMaking(edition, ({ position: reached }) => {
      const fresh = changes.filter(({ position, inCatalogue }) => inCatalogue && position > reached);
      for (const { position, source, format, id, status } of fresh)
        this.#database.run(upsert, position, source, format, id, Number(status !== 'deleted'));
      for (const source of new Set(fresh.map(({ source }) => source)))
        this.#database.run('INSERT OR IGNORE INTO sources VALUES (?)', source);
      this.#database.run('UPDATE progress SET position = max(position, ?)', changes.at(-1)?.position ?? 0);
    });
  }

  /**
   * Gives the edition's datestamp to each record whose header it changes. A public record is stamped if it was not
   * public before, has changed, or has other fields hidden now. Any other record is stamped as deleted if it was public
   * before, or came and went while its source was public. Doing it again changes nothing.
   */
  stamp(edition: number, stamping: Stamping): void {
    const { time, after, until, newAfter, wasPublicThroughout, hidesOtherFields } = stamping;
    const isListed = 'source IN (SELECT value FROM json_each(?4))';
    const update = `UPDATE records SET time = ?1, place = position, deleted = NOT (held AND ${isListed})
      WHERE position > ?2 AND position <= ?3 AND iif(held AND ${isListed},
        deleted IS NOT 0 OR position > ?5 OR (?7 AND format = 'marc'),
        deleted IS 0 OR (?6 AND position > ?5 AND ${isListed}))`;
    const flags = [wasPublicThroughout, hidesOtherFields].map(Number);
    const listed = JSON.stringify(stamping.listed);
    this.#whileMaking(edition, () => this.#database.run(update, time, after, until, listed, newAfter, ...flags));
  }

  finish(edition: number, time: number): void {
    this.#whileMaking(edition, () => this.#database.run('UPDATE progress SET edition = ?, time = ?', edition, time));
  }

  close(): void {
    this.#database.close();
  }

  /** Another process on the same data folder may have finished the edition meanwhile. */
  #whileMaking(edition: number, work: (progress: Progress) => void): void {
    this.#database.transaction(() => {
      const progress = this.progress();
      if (progress.edition === edition - 1) work(progress);
    });
  }
}

function headerOf([source, format, id, deleted, time, place]: Row): Header {
  return { source, format, id, isDeleted: deleted === 1, time, place };
}
