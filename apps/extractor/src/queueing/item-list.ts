/*
 * The items are in the spool, and the table `item` says where, with the keys that find each. To replace an item is to
 * append the new one. An item's "names" are its standard numbers and its OAI identifier. Only a delivery with OAI
 * identifiers or with records that lack a 001 needs them, so `item_name` is filled at the end, and only then.
 */
import { oaiNameOf, type RecordItem } from '@accession/decisions';
import { type Contents, decodeItem, encodeItem, type Item, MOST_NAMED } from '@accession/jobs';
import { MOST_SHARING, number001In } from '@accession/records';
import { inBatches } from '@accession/service';
import type { Scratch } from './scratch.ts';
import type { Span } from './spool.ts';

export const ITEM_SCHEMA = `
  CREATE TABLE item (
    sequence INTEGER PRIMARY KEY, offset INTEGER, length INTEGER, match TEXT, oai TEXT, names TEXT) WITHOUT ROWID;
  CREATE TABLE item_name (name TEXT, sequence INTEGER, PRIMARY KEY (name, sequence)) WITHOUT ROWID;
  CREATE INDEX item_by_oai ON item (oai, sequence) WHERE oai IS NOT NULL;
  CREATE INDEX item_by_match ON item (match, sequence) WHERE match IS NOT NULL`;

const INSERT = `
  INSERT INTO item SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5 FROM json_each(?)`;

const WITH_SHARED_NAME = `
  SELECT sequence, offset, length FROM item WHERE sequence > ? AND EXISTS (
    SELECT 1 FROM json_each(names) AS own CROSS JOIN item_name AS other
    ON other.name = own.value AND other.sequence < item.sequence)
  ORDER BY sequence`;

const EARLIER_WITH_NAME = `
  SELECT item.sequence, offset, length FROM item_name CROSS JOIN item USING (sequence)
  WHERE name = ? AND item_name.sequence < ? LIMIT ${MOST_SHARING + 1}`;

const FORGET_NAMES = `
  DELETE FROM item_name WHERE sequence = ?1 AND name IN (SELECT value FROM item, json_each(names) WHERE sequence = ?1)`;

type Without<T, Key extends string> = T extends unknown ? Omit<T, Key> : never;
export type UnnumberedItem = Without<Item, 'sequence'>;

export interface EncodedItem {
  readonly sequence: number;
  readonly body: Uint8Array;
}

/** How far the list had come. */
export interface Checkpoint {
  readonly total: number;
  readonly unreadable: number;
}

const LONGEST_READER_ERROR = 1000;

/** A job's items, numbered from 1 and ready to send. */
export class ItemList {
  readonly #scratch: Scratch;
  readonly #readerErrors: { sequence: number; reason: string }[] = [];
  #total = 0;
  #unreadable = 0;
  #needsNames = false;

  constructor(scratch: Scratch) {
    this.#scratch = scratch;
  }

  get total(): number {
    return this.#total;
  }

  get checkpoint(): Checkpoint {
    return { total: this.#total, unreadable: this.#unreadable };
  }

  get unreadable(): Contents['unreadable'] {
    return { count: this.#unreadable, first: this.#readerErrors };
  }

  /** Gives its number. */
  add(item: UnnumberedItem): number {
    const sequence = ++this.#total;
    const { match = null, oaiId = null } = item.kind === 'record' ? item.record : {};
    this.#scratch.insert(INSERT, [
      sequence,
      ...this.#scratch.spool.append(encodeItem({ sequence, ...item })),
      match,
      oaiId,
      namesInJson(item),
    ]);
    this.#needsNames ||= oaiId !== null || (match !== null && number001In(match) === undefined);
    if (item.kind === 'rejected' && ++this.#unreadable <= MOST_NAMED) {
      this.#readerErrors.push({ sequence, reason: item.reason.slice(0, LONGEST_READER_ERROR) });
    }
    return sequence;
  }

  /** Puts it in the place of the item that has its number. */
  replace(item: Item): void {
    const span = this.#scratch.spool.append(encodeItem(item));
    const oaiId = (item.kind === 'record' && item.record.oaiId) || null;
    if (item.kind !== 'record') this.#scratch.database.run(FORGET_NAMES, item.sequence);
    const update = 'UPDATE item SET offset = ?, length = ?, oai = ?, names = ? WHERE sequence = ?';
    this.#scratch.database.run(update, ...span, oaiId, namesInJson(item), item.sequence);
  }

  /** The same for an item that may have another match key, or none. */
  replaceWithKey(item: Item): void {
    this.replace(item);
    const match = (item.kind === 'record' && item.record.match) || null;
    this.#scratch.database.run('UPDATE item SET match = ? WHERE sequence = ?', match, item.sequence);
  }

  get(sequence: number): Item {
    const span = this.#scratch.database.get<[number, number]>(
      'SELECT offset, length FROM item WHERE sequence = ?',
      sequence,
    );
    if (!span) throw new RangeError(`there is no item ${sequence}`);
    return decodeItem(this.#scratch.spool.read(span));
  }

  /** The record that is to be loaded under this match key, unless there are several. */
  onlyRecordWith(match: string): RecordItem | undefined {
    const sequences = this.#scratch.list<number>('SELECT sequence AS value FROM item WHERE match = ?', match);
    const [only, second] = sequences.map((sequence) => this.get(sequence)).filter((item) => item.kind === 'record');
    return second ? undefined : only;
  }

  lastWithOaiId(oaiId: string): RecordItem | undefined {
    const select = 'SELECT offset, length FROM item WHERE oai = ? ORDER BY sequence DESC LIMIT 1';
    const span = this.#scratch.database.get<[number, number]>(select, oaiId);
    return span && (decodeItem(this.#scratch.spool.read(span)) as RecordItem);
  }

  takeBackTo({ total, unreadable }: Checkpoint): void {
    if (total === this.#total) return;
    this.#scratch.database.run('DELETE FROM item WHERE sequence > ?', total);
    this.#readerErrors.splice(unreadable);
    this.#total = total;
    this.#unreadable = unreadable;
  }

  /** The MARC records whose match key occurs more than once, by that key and then in the order that they came. */
  async *withRepeatedKey(): AsyncGenerator<Item> {
    const pages = this.#scratch.pages<[string, number, ...Span]>(
      `SELECT match, sequence, offset, length FROM item
       WHERE match IS NOT NULL AND (match, sequence) > (?, ?)
         AND EXISTS (SELECT 1 FROM item AS other WHERE other.match = item.match AND other.sequence <> item.sequence)
       ORDER BY match, sequence`,
      '',
      0,
    );
    for await (const page of pages) {
      for (const [, , ...span] of page) yield decodeItem(this.#scratch.spool.read(span));
    }
  }

  /** The records that share a number or an OAI identifier with earlier ones, each with those of them that are still to be loaded. */
  async *withSharedName(): AsyncGenerator<{ readonly item: RecordItem; readonly earlier: RecordItem[] }> {
    if (!this.#needsNames) return;
    const { database, spool } = this.#scratch;
    database.run('INSERT OR IGNORE INTO item_name SELECT value, sequence FROM item, json_each(names)');
    for await (const page of this.#scratch.pages<[number, ...Span]>(WITH_SHARED_NAME, 0)) {
      for (const [sequence, ...span] of page) {
        const item = decodeItem(spool.read(span)) as RecordItem;
        const sharing = namesOf(item).map((name) => database.all<[number, ...Span]>(EARLIER_WITH_NAME, name, sequence));
        const few = sharing.filter(({ length }) => length <= MOST_SHARING).flat();
        const spans = new Map(few.map(([other, ...place]) => [other, place]));
        yield { item, earlier: [...spans.values()].map((place) => decodeItem(spool.read(place)) as RecordItem) };
      }
    }
  }

  /** Every item in order. A batch ends with the item that brings it to `maxBytes`. */
  async *batches(maxBytes: number): AsyncGenerator<EncodedItem[]> {
    const sql = 'SELECT sequence, offset, length FROM item WHERE sequence > ? ORDER BY sequence';
    for await (const page of this.#scratch.pages<[number, ...Span]>(sql, 0)) {
      for await (const rows of inBatches(page, { size: maxBytes, sizeOf: ([, , length]) => length })) {
        const bodies = this.#scratch.spool.readAll(rows.map(([, offset, length]) => [offset, length]));
        yield rows.map(([sequence], index) => ({ sequence, body: bodies[index] as Buffer }));
      }
    }
  }
}

function namesOf({ record }: Pick<RecordItem, 'record'>): readonly string[] {
  const [{ numbers = [] }, oaiName] = [record, oaiNameOf(record)];
  return oaiName === undefined ? numbers : [...numbers, oaiName];
}

function namesInJson(item: UnnumberedItem): string | null {
  const names = item.kind === 'record' ? namesOf(item) : [];
  return names.length > 0 ? JSON.stringify(names) : null;
}
