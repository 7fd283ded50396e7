import { setImmediate } from 'node:timers/promises';
import { type Database, openScratchDatabase } from '@accession/disk';
import type { Feed, Job } from '@accession/jobs';
import { type Format, keysOfText, kindInId, number001In, type RecordKey } from '@accession/records';

import { idInOtherSystems } from './id-clashes.ts';

export type ChangeKind = 'created' | 'updated' | 'deleted';

export interface NetChange extends RecordKey {
  readonly source: string;
  readonly before: string | null;
  readonly after: string | null;
}

type ChangedRecord = Pick<NetChange, 'source' | 'format' | 'id'>;

const SCHEMA = `
  CREATE TABLE changes (
    source TEXT, format TEXT, id TEXT, before BLOB, after BLOB, first INTEGER, last INTEGER, name TEXT,
    kind TEXT AS (CASE WHEN before IS after THEN NULL WHEN before IS NULL THEN 'created' WHEN after IS NULL THEN 'deleted' ELSE 'updated' END),
    UNIQUE (source, format, id)
  );
  CREATE INDEX changes_by_name ON changes (name)`;

// A prio job can run in the middle of a bulk job, so only the positions say which change came first.
const ADD_CHANGE = `
  INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    before = iif(excluded.first < first, excluded.before, before), first = min(first, excluded.first),
    after = iif(excluded.last >= last, excluded.after, after), last = max(last, excluded.last)`;

const ROWS_BETWEEN_PAUSES = 1000;

/** What several jobs did together: for each record, its version before the first of them and after the last. */
export class NetChanges {
  readonly #database: Database;

  static async of(feed: Feed, jobs: readonly Job[], scratch: string, signal?: AbortSignal): Promise<NetChanges> {
    const database = await openScratchDatabase(scratch, `${SCHEMA}; BEGIN`);
    const bytes = (text: string | undefined): Buffer | null => (text === undefined ? null : Buffer.from(text));
    try {
      for (const job of jobs) {
        for await (const { format, id, before, after, position } of feed.ofJob(job.id)) {
          signal?.throwIfAborted();
          database.run(
            ADD_CHANGE,
            job.source,
            format,
            id,
            bytes(before),
            bytes(after),
            position,
            position,
            idInOtherSystems({ format, id }),
          );
        }
      }
      const changes = new NetChanges(database);
      await changes.#addDeletionsOfFormer001s();
      return changes;
    } catch (error) {
      database.close();
      throw error;
    }
  }

  private constructor(database: Database) {
    this.#database = database;
  }

  count(format: Format, kinds: readonly ChangeKind[]): number {
    const count = 'SELECT count(*) FROM changes WHERE format = ? AND instr(?, kind)';
    return this.#database.get<[number]>(count, format, kinds.join())?.[0] ?? 0;
  }

  get lastPosition(): number {
    return this.#database.get<[number | null]>('SELECT max(last) FROM changes')?.[0] ?? 0;
  }

  /** The first records of different sources that another system would take for one record. */
  firstClashBetweenSources(): ChangedRecord[] | undefined {
    const shared =
      'SELECT name FROM changes WHERE kind IS NOT NULL GROUP BY name HAVING min(source) <> max(source) LIMIT 1';
    const [name] = this.#database.get<[string]>(shared) ?? [];
    return name === undefined ? undefined : this.#recordsWhere('name = ? AND kind IS NOT NULL GROUP BY source', name);
  }

  deletionsKnownAs(name: string): ChangedRecord[] {
    return this.#recordsWhere("name = ? AND kind = 'deleted'", name);
  }

  drop({ source, format, id }: ChangedRecord): void {
    this.#database.run('DELETE FROM changes WHERE (source, format, id) = (?, ?, ?)', source, format, id);
  }

  /** Another system knows a record by its 001. So where that has changed, the old one must go, unless it is in use again. */
  async #addDeletionsOfFormer001s(): Promise<void> {
    const matchOf = (text: string | null): string | undefined => keysOfText('marc', text ?? '').match;
    for await (const { source, id, before, after } of this.list('marc', ['updated'])) {
      const [former, match] = [matchOf(before), matchOf(after)];
      const number = number001In(former);
      if (number === undefined || number001In(match) === undefined || former === match) continue;
      const name = idInOtherSystems({ format: 'marc', id: `(${kindInId(id)})${number}` });
      if (this.#recordsWhere('name = ? AND after IS NOT NULL', name).some((other) => other.id !== id)) continue;
      const gone = `${id} as ${number}`;
      this.#database.run(ADD_CHANGE, source, 'marc', gone, Buffer.from(before ?? ''), null, 0, 0, gone);
    }
  }

  #recordsWhere(condition: string, name: string): ChangedRecord[] {
    const rows = this.#database.all<[string, Format, string]>(
      `SELECT source, format, id FROM changes WHERE ${condition}`,
      name,
    );
    return rows.map(([source, format, id]) => ({ source, format, id }));
  }

  /** In the order in which the jobs first came to them. */
  async *list(format: Format, kinds: readonly ChangeKind[]): AsyncIterable<NetChange> {
    const next =
      'SELECT rowid, source, id, before, after FROM changes WHERE rowid > ? AND format = ? AND instr(?, kind) ORDER BY rowid LIMIT 1';
    for (let last = 0, turn = 1; ; turn++) {
      const row = this.#database.get<[number, string, string, Buffer | null, Buffer | null]>(
        next,
        last,
        format,
        kinds.join(),
      );
      if (!row) return;
      const [rowid, source, id, before, after] = row;
      last = rowid;
      yield { source, format, id, before: before?.toString() ?? null, after: after?.toString() ?? null };
      if (turn % ROWS_BETWEEN_PAUSES === 0) await setImmediate();
    }
  }

  close(): void {
    this.#database.close();
  }
}
