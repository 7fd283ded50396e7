import type { Database } from '@accession/disk';
import { type CatalogueMarks, checkInStep, type Mark, type Write } from '../marks.ts';

/** A mark moves in the transaction of its write, so it is always whole. */
export class MarkTable {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  readMarks(): CatalogueMarks {
    // One statement, so that the identity and the marks are of the same moment.
    const select = 'SELECT identity, source, step, chunk FROM catalogue LEFT JOIN marks';
    const rows = this.#database.all<[string | null, string | null, number, string]>(select);
    const marks = rows.flatMap(([, source, step, chunk]) =>
      source === null ? [] : [[source, { step, chunk, whole: true }] as const],
    );
    return { identity: rows[0]?.[0] ?? null, marks: new Map(marks) };
  }

  /** Needs a transaction. */
  move(source: string, write: Write): void {
    const select = 'SELECT step, chunk, lease FROM marks WHERE source = ?';
    const row = this.#database.get<[number, string, number]>(select, source);
    checkInStep(source, write, row && { step: row[0], chunk: row[1], lease: row[2], whole: true });
    this.#set(source, write);
  }

  /** Needs a transaction. */
  stamp(identity: string, marks: ReadonlyMap<string, Mark>): void {
    this.#database.run('DELETE FROM marks');
    for (const [source, mark] of marks) this.#set(source, { ...mark, lease: 0 });
    this.#database.run('UPDATE catalogue SET identity = ?', identity);
  }

  #set(source: string, { step, chunk, lease }: Write): void {
    this.#database.run('INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?)', source, step, chunk, lease);
  }
}
