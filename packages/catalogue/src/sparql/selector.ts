import { quoted } from '@accession/records';
import { pause } from '@accession/service';
import type { SelectQuery } from './select-query.ts';
import type { RequestOptions, Results, Row, SparqlStore } from './store.ts';
import { exactRow, roundedColumns, textColumns } from './virtuoso-values.ts';

export interface SelectorOptions extends RequestOptions {
  /** A rest before each request, to spare a busy store. With one, requests go one at a time. */
  readonly sleepMs?: number;
}

/** How often in a row the store may fail to give rows that it counts. Once is no fault: they may just have gone. */
const MOST_STALLS = 3;
/** Pages overlap by one part in this many. */
const OVERLAP = 20;
/** Where to look for the overlap, in pages from where it was. */
const SHIFTS = [0, -0.5, 0.5, -1, 1, -1.5, 1.5, -2, 2];

/** Reads whole results from a store that may cut any answer short without saying so. Its own counts are the proof. */
export class Selector {
  /** The most rows that the store is thought to give at once. It falls when an answer is seen to be cut. */
  rowCap: number;
  readonly #store: SparqlStore;
  readonly #options: SelectorOptions;
  #previous: Promise<unknown> = Promise.resolve();

  constructor(store: SparqlStore, options: SelectorOptions = {}) {
    this.#store = store;
    this.#options = options;
    this.rowCap = store.pageRows;
  }

  /** One request, whose answer may be cut short. */
  request(text: string): Promise<Results> {
    const { sleepMs, signal } = this.#options;
    const send = async (): Promise<Results> => {
      signal?.throwIfAborted();
      return this.#store.query(text, this.#options);
    };
    if (!sleepMs) return send();
    const answer = this.#previous.then(() => pause(sleepMs, signal)).then(send);
    this.#previous = answer.catch(() => {});
    return answer;
  }

  /** The number that a query of one row and one column gives. */
  async count(text: string): Promise<number> {
    const count = Number(Object.values((await this.request(text)).rows[0] ?? {})[0]?.value);
    if (Number.isInteger(count)) return count;
    throw new Error('the store gave no number when it was asked for a count');
  }

  /** All the rows, in the query's order, in at least one piece. `total` saves a request if it was just counted. */
  async *rows(query: SelectQuery, total?: number): AsyncIterable<Results> {
    const counted = total ?? (await this.count(query.counting()));
    const expected = Math.min(Math.max(counted - query.offset, 0), query.limit);
    const fits = expected <= this.rowCap;
    const { variables, rows } = await this.request(fits ? query.text : query.withoutRows());
    const rounded = roundedColumns(variables, rows);
    if (fits && rows.length === expected && rounded.length === 0) {
      yield { variables, rows: rows.map((row) => exactRow(variables, row)) };
      return;
    }
    yield { variables, rows: [] };
    for await (const page of this.#pages(query, variables, rounded)) yield { variables, rows: page };
  }

  /** The same, for a result that is known to fit in memory. */
  async all(query: SelectQuery): Promise<Row[]> {
    const pieces: (readonly Row[])[] = [];
    for await (const { rows } of this.rows(query)) pieces.push(rows);
    return pieces.flat();
  }

  /**
   * The distinct rows of a pattern that binds `?key` to ASCII text, in its order. Each page begins after the last
   * key of the one before, so a row that is there throughout comes once, however the store changes.
   */
  async *rowsByKey(columns: string, pattern: string, prologue = ''): AsyncIterable<readonly Row[]> {
    // Without STR(), Virtuoso compares only the first 20 characters of a stored literal.
    const after = (key: string): string => `WHERE { ${pattern}\nFILTER(STR(?key) > ${quoted(key)}) }`;
    for (let last = '', stalls = 0; ; ) {
      const limit = this.#store.pageRows;
      const page = `${prologue}SELECT DISTINCT ?key ${columns} ${after(last)} ORDER BY STR(?key) LIMIT ${limit}`;
      const { rows } = await this.request(page);
      last = rows.at(-1)?.key?.value ?? last;
      if (rows.length > 0) yield rows;
      if (rows.length === limit) continue;
      const left = await this.count(`${prologue}SELECT (COUNT(*) AS ?count) ${after(last)}`);
      if (left === 0) return;
      stalls = rows.length > 0 ? 0 : stalls + 1;
      if (stalls === MOST_STALLS) throw new Error(`the store counts ${left} more rows, but does not give them`);
    }
  }

  /** Each page begins with the end of the one before. That shows where it stands, if rows came or went meanwhile. */
  async *#pages(query: SelectQuery, variables: readonly string[], asText: string[]): AsyncIterable<readonly Row[]> {
    const pageAt = async (offset: number): Promise<readonly Row[]> => {
      const { rows } = await this.request(query.page(variables, textColumns(asText), offset, this.#store.pageRows));
      const rounded = roundedColumns(variables, rows).filter((name) => !asText.includes(name));
      if (rounded.length === 0) return rows.map((row) => exactRow(variables, row));
      asText.push(...rounded);
      return pageAt(offset);
    };

    let [position, wanted, stalls] = [query.offset, query.limit, 0];
    let overlap: readonly Row[] = [];
    while (wanted > 0) {
      const { offset, page, seen } = await this.#findOverlap(pageAt, position, overlap);
      const fresh = page.slice(seen, seen + wanted);
      if (fresh.length > 0) {
        yield fresh;
        overlap = page.slice(Math.max(1, Math.floor(page.length * (1 - 1 / OVERLAP))));
        position = offset + page.length;
        wanted -= fresh.length;
      }
      stalls = fresh.length > 0 ? 0 : stalls + 1;
      if (wanted === 0 || (page.length >= this.rowCap && stalls === 0)) continue;
      const total = await this.count(query.counting());
      if (offset + page.length >= total) return;
      if (stalls === MOST_STALLS) throw new Error(`the store counts ${total} rows, but gives only ${position}`);
      if (stalls === 0) this.rowCap = page.length;
    }
  }

  async #findOverlap(
    pageAt: (offset: number) => Promise<readonly Row[]>,
    position: number,
    overlap: readonly Row[],
  ): Promise<{ offset: number; page: readonly Row[]; seen: number }> {
    for (const shift of SHIFTS) {
      const offset = Math.max(0, position - overlap.length + Math.round(shift * this.rowCap));
      const page = await pageAt(offset);
      const seen = rowsSeen(page, overlap);
      if (seen !== undefined) return { offset, page, seen };
    }
    throw new Error(`the store's answer broke off at row ${position}, or changed too much there to be continued`);
  }
}

/** How many of the page's rows come before the new ones, or `undefined` if the page does not show that. */
function rowsSeen(page: readonly Row[], overlap: readonly Row[]): number | undefined {
  const keys = overlap.map((row) => JSON.stringify(row));
  if (keys.every((key, at) => key === JSON.stringify(page[at]))) return keys.length;
  const places = new Map(keys.map((key, at) => [key, at]));
  let [seen, reached] = [0, -1];
  for (const [at, row] of page.entries()) {
    const place = places.get(JSON.stringify(row));
    if (place === undefined) continue;
    if (place < reached) throw new Error('the store does not keep to the order that it is asked for');
    [seen, reached] = [at + 1, place];
  }
  const mayGoOn = seen === page.length && reached < keys.length - 1;
  return seen === 0 || mayGoOn ? undefined : seen;
}
