import type { Position, StoredProfile } from '@accession/jobs';
import { areOneTitle, originalOfRows, type TitleRow, titlesOf } from '@accession/records';
import type { ItemList } from './item-list.ts';
import { recordItem } from './marc-items.ts';
import type { Scratch } from './scratch.ts';
import type { Span } from './spool.ts';

export const KBART_SCHEMA = `
  CREATE TABLE title_row (sequence INTEGER PRIMARY KEY, id TEXT, offset INTEGER, length INTEGER);
  CREATE INDEX title_row_by_id ON title_row (id)`;

const INSERT = 'INSERT INTO title_row SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(?)';
const REPEATED_IDS = 'SELECT id, count(*) FROM title_row WHERE id > ? GROUP BY id HAVING count(*) > 1 ORDER BY id';
const ROWS_OF_ID = 'SELECT json_array(offset, length) AS value FROM title_row WHERE id = ? ORDER BY sequence';

const MOST_ROWS_OF_ID = 10_000;

interface KeptRow extends TitleRow {
  readonly sequence: number;
  readonly position: Position;
  readonly isRejected: boolean;
}

/** Gathers the KBART rows that share an id, wherever in the delivery they stand. Each row keeps an item of its own. */
export class KbartTitles {
  readonly #scratch: Scratch;
  readonly #items: ItemList;
  readonly #profile: StoredProfile | undefined;

  constructor(scratch: Scratch, items: ItemList, profile: StoredProfile | undefined) {
    this.#scratch = scratch;
    this.#items = items;
    this.#profile = profile;
  }

  /** Notes the row of the item that was added last. */
  note(row: TitleRow, position: Position, isRejected: boolean): void {
    if (row.id === undefined) return;
    const kept: KeptRow = { ...row, sequence: this.#items.total, position, isRejected };
    const span = this.#scratch.spool.append(Buffer.from(JSON.stringify(kept)));
    this.#scratch.insert(INSERT, [kept.sequence, `${position.toDelete ? '-' : '+'}${row.id}`, ...span]);
  }

  takeBackTo(total: number): void {
    this.#scratch.database.run('DELETE FROM title_row WHERE sequence > ?', total);
  }

  async gather(): Promise<void> {
    for await (const page of this.#scratch.pages<[string, number]>(REPEATED_IDS, '')) {
      for (const [key, count] of page) {
        const spans = this.#scratch.list<Span>(ROWS_OF_ID, key);
        if (count <= MOST_ROWS_OF_ID) {
          this.#gatherRows(
            key.slice(1),
            spans.map((span) => this.#rowAt(span)),
          );
          continue;
        }
        const reason = `more than ${MOST_ROWS_OF_ID.toLocaleString('en')} rows have its id: give each title its own title_id`;
        for (const [index, span] of spans.entries()) {
          this.#reject(this.#rowAt(span), reason, undefined);
          if (index % 1000 === 0) await this.#scratch.turn();
        }
      }
    }
  }

  #rowAt(span: Span): KeptRow {
    return JSON.parse(this.#scratch.spool.read(span).toString());
  }

  #gatherRows(id: string, rows: readonly KeptRow[]): void {
    const bad = rows.find(({ isRejected }) => isRejected);
    if (bad) {
      // Loaded without it they would drop its coverage, and once mended it would drop theirs.
      const reason = `it shares its id with ${rowAt(bad.position)}, which is rejected: mend that, and deliver them together`;
      const knownId = areOneTitle(rows) ? id : undefined;
      for (const row of rows) {
        const item = this.#items.get(row.sequence);
        this.#reject(row, row.isRejected && item.kind === 'rejected' ? item.reason : reason, knownId);
      }
      return;
    }
    for (const { rows: own, ...title } of titlesOf(id, rows)) {
      const [first, ...others] = own as [KeptRow, ...KeptRow[]];
      const item = recordItem({ ...title, syntax: 'kbart' }, first.position, this.#profile);
      this.#items.replaceWithKey({ ...item, sequence: first.sequence });
      const key = item.kind === 'record' ? ({ format: 'marc', id: item.record.id } as const) : undefined;
      const reason = `gathered into one record with ${rowAt(first.position)}, which is of the same title`;
      for (const { sequence, position } of others)
        this.#items.replaceWithKey({ kind: 'skipped', sequence, position, key, because: 'superseded', reason });
    }
  }

  #reject(row: KeptRow, reason: string, id: string | undefined): void {
    const { sequence, position } = row;
    const key = id === undefined || this.#profile?.id ? undefined : ({ format: 'marc', id } as const);
    this.#items.replaceWithKey({ kind: 'rejected', sequence, position, reason, key, original: originalOfRows([row]) });
  }
}

function rowAt({ entry, line }: Position): string {
  return `line ${line?.toLocaleString('en')}${entry === null ? '' : ` of ${entry}`}`;
}
