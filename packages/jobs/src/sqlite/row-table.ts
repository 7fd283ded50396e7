import type { Database, SqlValue } from '@accession/disk';
import type { Syntax } from '@accession/records';
import { type LedgerRow, type Outcome, searchName } from '../model/outcome.ts';
import { decodeUnedited, encodeUnedited } from '../unedited.ts';

type Bytes = Buffer | null;

/** The tables `outcomes` and `texts`. Jobs and chunks are named by their numbers. */
export class RowTable {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  insert(job: number | null, chunk: number | null, rows: readonly LedgerRow[]): void {
    const [outcomes, texts]: [SqlValue[][], SqlValue[][]] = [[], []];
    const bytesOf = (text: string | undefined): Buffer | null => (text === undefined ? null : Buffer.from(text));
    let number = this.#database.get<[number | null]>('SELECT max(number) FROM outcomes')?.[0] ?? 0;
    for (const { before, after, original, unedited, uneditedBefore, ...outcome } of rows) {
      const name = outcome.id === null || outcome.id.includes('\0') ? null : searchName(outcome.id);
      outcomes.push([++number, job, outcome.sequence, chunk, outcome.status, name, JSON.stringify(outcome)]);
      const values = [
        ...[bytesOf(before), bytesOf(after), original?.syntax ?? null, original?.bytes ?? null],
        ...[unedited, uneditedBefore].map((one) => (one ? encodeUnedited(one) : null)),
      ];
      if (values.some((value) => value !== null)) texts.push([number, ...values]);
    }
    this.#database.insertAll('INSERT INTO outcomes', outcomes);
    this.#database.insertAll('INSERT INTO texts', texts);
  }

  remove(job: number | null, rows: readonly Outcome[]): void {
    const planned = 'FROM outcomes WHERE job = ? AND sequence = ?';
    for (const { sequence } of rows) {
      this.#database.run(`DELETE FROM texts WHERE outcome = (SELECT number ${planned})`, job, sequence);
      this.#database.run(`DELETE ${planned}`, job, sequence);
    }
  }

  /** In the order that they were written. */
  ofChunk(chunk: number, withTexts: boolean): LedgerRow[] {
    const select = 'SELECT number, outcome FROM outcomes WHERE chunk = ? ORDER BY number';
    return this.#database
      .all<[number, string]>(select, chunk)
      .map(([number, outcome]) => (withTexts ? this.withTexts(number, outcome) : JSON.parse(outcome)));
  }

  withTexts(number: number, outcome: string): LedgerRow {
    const select = 'SELECT before, after, syntax, original, unedited, unedited_before FROM texts WHERE outcome = ?';
    const [before, after, syntax, bytes, unedited, uneditedBefore] =
      this.#database.get<[Bytes, Bytes, Syntax | null, Bytes, Bytes, Bytes]>(select, number) ?? [];
    return {
      ...JSON.parse(outcome),
      ...(before && { before: before.toString() }),
      ...(after && { after: after.toString() }),
      ...(syntax && bytes && { original: { syntax, bytes } }),
      ...(unedited && { unedited: decodeUnedited(unedited) }),
      ...(uneditedBefore && { uneditedBefore: decodeUnedited(uneditedBefore) }),
    };
  }

  /** Drops the versions of these rows, or all but their `after`. A rejected record's bytes stay. */
  dropVersions(numbers: readonly number[], keepsAfter: boolean): void {
    const [chosen, list] = ['outcome IN (SELECT value FROM json_each(?))', JSON.stringify(numbers)];
    if (!keepsAfter) this.#database.run(`DELETE FROM texts WHERE syntax IS NULL AND ${chosen}`, list);
    const update = `UPDATE texts SET before = NULL, unedited = NULL, unedited_before = NULL
      WHERE coalesce(before, unedited, unedited_before) IS NOT NULL AND ${chosen}`;
    this.#database.run(update, list);
  }
}
