import type { Database, SqlValue } from '@accession/disk';
import {
  countsByDestination,
  type Receipt,
  type ReceiptCounts,
  type ReceiptStatus,
  type Receipts,
  type ReceiptWrites,
} from '../receipts.ts';

const LATEST = 'FROM receipts WHERE destination = ? AND earlier = 0';

/** The tables `receipts` and `destination_notes`. `earlier` is 0 for a record's latest receipt, and else the position. */
export class SqliteReceipts implements Receipts {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async latest(destination: string, ids: readonly string[]): Promise<Map<string, Receipt>> {
    // CROSS JOIN keeps SQLite from walking all of the destination's receipts.
    const select = `SELECT receipts.json FROM json_each(?) AS wanted CROSS JOIN receipts
      WHERE receipts.id = wanted.value AND destination = ? AND earlier = 0`;
    return new Map(this.#receipts(select, JSON.stringify(ids), destination).map((receipt) => [receipt.id, receipt]));
  }

  async unknown(destination: string): Promise<Receipt[]> {
    return this.#receipts(`SELECT json ${LATEST} AND status = 'unknown'`, destination);
  }

  async rejected(destination: string, after: string, limit: number): Promise<Receipt[]> {
    const select = `SELECT json ${LATEST} AND status = 'rejected' AND id > ? ORDER BY +id LIMIT ?`;
    return this.#receipts(select, destination, after, limit);
  }

  async write(destination: string, { latest, earlier = [], forget = [] }: ReceiptWrites): Promise<void> {
    const rowOf = (receipt: Receipt, place: number): SqlValue[] => {
      const { id, job, status, isHeld } = receipt;
      return [id, destination, place, job, status, Number(isHeld), JSON.stringify(receipt)];
    };
    const rows = [...earlier.map((one) => rowOf(one, one.position)), ...latest.map((one) => rowOf(one, 0))];
    this.#database.transaction(() => {
      this.#database.insertAll('INSERT OR REPLACE INTO receipts', rows);
      for (const id of forget) this.#database.run(`DELETE ${LATEST} AND id = ?`, destination, id);
    });
  }

  async count(destination: string, which: ReceiptStatus | 'held'): Promise<number> {
    const [condition, value] = which === 'held' ? ['held = ?', 1] : ['status = ?', which];
    return this.#database.get<[number]>(`SELECT count(*) ${LATEST} AND ${condition}`, destination, value)?.[0] ?? 0;
  }

  async ofRecord(id: string): Promise<{ destination: string; receipt: Receipt }[]> {
    const rows = this.#database.all<[string, string]>('SELECT destination, json FROM receipts WHERE id = ?', id);
    return rows.map(([destination, json]) => ({ destination, receipt: JSON.parse(json) }));
  }

  async ofJob(job: string): Promise<Map<string, ReceiptCounts>> {
    const select = 'SELECT destination, status, count(*) FROM receipts WHERE job = ? GROUP BY 1, 2';
    return countsByDestination(this.#database.all<[string, ReceiptStatus, number]>(select, job));
  }

  async note<Value>(destination: string, name: string): Promise<Value | undefined> {
    const select = 'SELECT json FROM destination_notes WHERE destination = ? AND name = ?';
    const row = this.#database.get<[string]>(select, destination, name);
    return (row && JSON.parse(row[0])) ?? undefined;
  }

  async notes<Value>(destination: string, names: readonly string[]): Promise<Map<string, Value>> {
    const select = `SELECT name, notes.json FROM json_each(?) AS wanted CROSS JOIN destination_notes AS notes
      WHERE destination = ? AND name = wanted.value AND notes.json != 'null'`;
    const rows = this.#database.all<[string, string]>(select, JSON.stringify(names), destination);
    return new Map(rows.map(([name, json]) => [name, JSON.parse(json)]));
  }

  async setNotes(destination: string, notes: Readonly<Record<string, unknown>>): Promise<void> {
    const rows = Object.entries(notes).map(([name, value]) => [destination, name, JSON.stringify(value ?? null)]);
    this.#database.transaction(() => this.#database.insertAll('INSERT OR REPLACE INTO destination_notes', rows));
  }

  #receipts(select: string, ...values: SqlValue[]): Receipt[] {
    return this.#database.all<[string]>(select, ...values).map(([json]) => JSON.parse(json));
  }
}
