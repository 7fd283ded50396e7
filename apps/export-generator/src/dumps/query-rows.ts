/*
 * Writes the rows of `csv-export.sparql`. A store sorts the whole result again for each page that it gives, so a large
 * result is read unsorted into a scratch database, and sorted there.
 *
 * That needs an order that we can follow, and a store that keeps its rows in one order while we read. Where either is
 * lacking, the store does the sorting after all. Nothing goes into the dump before the rows are known to be whole.
 */
import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import {
  type PageSink,
  type Results,
  type Selector,
  type SelectQuery,
  type SortKey,
  type Term,
  XSD,
} from '@accession/catalogue';
import { type Database, openScratchDatabase } from '@accession/disk';
import { csvLine } from '@accession/records';
import type { DumpWriter } from '../publishing/dump-writer.ts';
import { cellOf } from './terms.ts';

const ROWS_AT_ONCE = 1000;
/** SPARQL sorts terms by their kind first, and puts an unbound variable before them all. */
const RANKS = { bnode: '1', uri: '2', literal: '3' };

interface RowOptions {
  readonly escapeFormulas: boolean;
  /** The folder for the scratch database. */
  readonly scratch: string;
}

export async function writeRows(
  selector: Selector,
  query: SelectQuery,
  writer: DumpWriter,
  options: RowOptions,
): Promise<void> {
  const total = await selector.count(query.counting());
  const keys = query.offset === 0 && query.limit === Infinity ? query.sortKeys() : undefined;
  if (!keys || total < selector.rowCap) return writeAsGiven(selector.rows(query, total), writer, options);

  const sorter = await RowSorter.open(keys, options);
  try {
    const hasAllPages = await selector.readUnsorted(query, total, sorter);
    if (hasAllPages && (await sorter.agreesWithStore(selector, query))) return await sorter.write(writer);
  } finally {
    sorter.close();
  }
  await writeAsGiven(selector.rows(query), writer, options);
}

async function writeAsGiven(pages: AsyncIterable<Results>, writer: DumpWriter, options: RowOptions): Promise<void> {
  let hasHeader = false;
  for await (const { variables, rows } of pages) {
    if (!hasHeader) writer.add(csvLine(variables, false));
    hasHeader = true;
    for (const row of rows) {
      const cells = variables.map((name) => cellOf(row[name]));
      writer.addEntity(csvLine(cells, options.escapeFormulas));
      if (writer.isFull) await writer.flush();
    }
  }
}

/** Keeps rows on disk, in the order of the keys and then of their hashes. Equal rows are kept once, with their number. */
class RowSorter implements PageSink {
  readonly #database: Database;
  readonly #keys: readonly SortKey[];
  readonly #escapeFormulas: boolean;
  #variables: readonly string[] = [];

  static async open(keys: readonly SortKey[], { scratch, escapeFormulas }: RowOptions): Promise<RowSorter> {
    const schema = `
      CREATE TABLE rows (${keys.map((_, at) => `key${at} BLOB,`).join(' ')} hash TEXT, line BLOB, times INTEGER);
      CREATE UNIQUE INDEX in_order ON rows (${orderOf(keys)})`;
    return new RowSorter(await openScratchDatabase(scratch, schema), keys, escapeFormulas);
  }

  private constructor(database: Database, keys: readonly SortKey[], escapeFormulas: boolean) {
    this.#database = database;
    this.#keys = keys;
    this.#escapeFormulas = escapeFormulas;
  }

  /** Gives `false` if a key is not among the columns, or has a value that only the store can sort, such as a date. */
  add({ variables, rows }: Results): boolean {
    const isSortable = ({ variable }: SortKey): boolean =>
      variables.includes(variable) && rows.every((row) => sortsAsText(row[variable]));
    if (!this.#keys.every(isSortable)) return false;
    this.#variables = variables;
    const insert = `INSERT INTO rows VALUES (${'?, '.repeat(this.#keys.length)}?, ?, 1)
      ON CONFLICT DO UPDATE SET times = times + 1`;
    this.#database.transaction(() => {
      for (const row of rows) {
        const terms = variables.map((name) => row[name]);
        const line = Buffer.from(csvLine(terms.map(cellOf), this.#escapeFormulas));
        const keys = this.#keys.map((key) => sortBytes(row[key.variable], key));
        this.#database.run(insert, ...keys, hash('sha256', JSON.stringify(terms), 'base64'), line);
      }
    });
    return true;
  }

  clear(): void {
    this.#database.exec('DELETE FROM rows');
  }

  /** A row that has come twice may be in the result twice, or may have taken the place of one that we missed. */
  async agreesWithStore(selector: Selector, query: SelectQuery): Promise<boolean> {
    const [distinct = 0, all = 0] =
      this.#database.get<[number, number]>('SELECT count(*), total(times) FROM rows') ?? [];
    if (distinct === all) return true;
    // Where most rows are equal, pages could overlap by chance although the store's order has changed.
    if (distinct < all / 2) return false;
    return distinct === (await selector.count(query.countingDistinct(this.#variables)));
  }

  async write(writer: DumpWriter): Promise<void> {
    this.#database.exec(`CREATE TABLE places AS SELECT rowid AS id FROM rows ORDER BY ${orderOf(this.#keys)}`);
    const next = `SELECT line, times FROM places JOIN rows ON rows.rowid = places.id
      WHERE places.rowid > ? ORDER BY places.rowid LIMIT ${ROWS_AT_ONCE}`;
    writer.add(csvLine(this.#variables, false));
    for (let done = 0; ; done += ROWS_AT_ONCE) {
      const rows = this.#database.all<[Buffer, number]>(next, done);
      if (rows.length === 0) return;
      for (const [line, times] of rows) {
        for (let time = 0; time < times; time++) writer.addEntity(line.toString());
        if (writer.isFull) await writer.flush();
      }
      await setImmediate();
    }
  }

  close(): void {
    this.#database.close();
  }
}

function orderOf(keys: readonly SortKey[]): string {
  return [...keys.map(({ isDescending }, at) => `key${at} ${isDescending ? 'DESC' : 'ASC'}`), 'hash'].join(', ');
}

function sortsAsText(term: Term | undefined): boolean {
  return term?.datatype === undefined || term.datatype === `${XSD}string` || term['xml:lang'] !== undefined;
}

/** UTF-8 sorts as its code points do, which is SPARQL's order for text. */
function sortBytes(term: Term | undefined, { isText }: SortKey): Buffer {
  return Buffer.from(term ? RANKS[isText ? 'literal' : term.type] + term.value : '0');
}
