/*
 * A store may cut any answer short without saying so. `Selector` reads a result in as many requests as it takes, and
 * checks it against the store's own count. It has three ways to do so:
 *
 * - `rows` takes any query. A large result comes in sorted pages, and the store sorts all of it again for each page.
 * - `rowsByKey` takes rows that have a unique key. Each page begins after the last key, however the store changes.
 * - `readUnsorted` is much the fastest, since the store sorts nothing. But a store need not keep to one order, so this
 *   way can fail, and its caller then takes one of the other two.
 */
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { quoted } from '@accession/records';
import { pause } from '@accession/service';
import { Cursor } from './cursor.ts';
import type { SelectQuery } from './select-query.ts';
import type { RequestOptions, Results, Row, SparqlStore } from './store.ts';
import { exactRows, roundedColumns, textColumns } from './virtuoso-values.ts';

export interface SelectorOptions extends RequestOptions {
  /** A rest before each request, to spare a busy store. With one, requests go one at a time. */
  readonly sleepMs?: number;
}

/** Takes the pages of an unsorted read. */
export interface PageSink {
  /** Gives `false` to end the read. */
  add(page: Results): boolean;
  /** Forgets all pages, since the read has failed. */
  clear(): void;
}

/** How often in a row the store may fail to give rows that it counts. Once is no fault: they may just have gone. */
const MOST_STALLS = 3;
/** The share of an unsorted page that the next page must repeat. */
const OVERLAP = 0.01;
/** Soon after a load, Virtuoso may change its plan for a query between two pages, and with it the order of the rows. */
const UNSORTED_TRIES = 2;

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
    // Virtuoso refuses to sort for a LIMIT past its last row, however few rows there are.
    const reachesFar = Number.isFinite(query.limit) && query.offset + query.limit > this.#store.pageRows;
    // It also applies a closing VALUES only after ORDER BY and LIMIT, and loses the order.
    const fits = expected < this.rowCap && !reachesFar && !query.endsInValues;
    const first = await this.request(fits ? query.text : query.withoutRows());
    const { variables, rows } = first;
    if (fits && rows.length === expected && roundedColumns(variables, first).length === 0) {
      yield { variables, rows };
      return;
    }
    yield { variables, rows: [] };
    for await (const page of this.#sortedPages(query, first, counted)) yield { variables, rows: page };
  }

  /** The same, for a result that is known to fit in memory. */
  async all(query: SelectQuery, total?: number): Promise<Row[]> {
    const pieces: (readonly Row[])[] = [];
    for await (const { rows } of this.rows(query, total)) pieces.push(rows);
    return pieces.flat();
  }

  /**
   * The distinct rows of a pattern that binds `?accessionKey` to ASCII text, in its order. Each page begins after
   * the last key of the one before, so a row that is there throughout comes once, however the store changes.
   */
  async *rowsByKey(columns: string, pattern: string, prologue = ''): AsyncIterable<readonly Row[]> {
    // Without STR(), Virtuoso compares only the first 20 characters of a stored literal.
    const after = (key: string): string => `WHERE { ${pattern}\nFILTER(STR(?accessionKey) > ${quoted(key)}) }`;
    for (let last = '', stalls = 0; ; ) {
      const limit = this.#store.pageRows;
      const select = `${prologue}SELECT DISTINCT ?accessionKey ${columns} ${after(last)}`;
      const { rows } = await this.request(`${select} ORDER BY STR(?accessionKey) LIMIT ${limit}`);
      last = rows.at(-1)?.accessionKey?.value ?? last;
      if (rows.length > 0) yield rows;
      if (rows.length === limit) continue;
      const left = await this.count(`${prologue}SELECT (COUNT(*) AS ?accessionCount) ${after(last)}`);
      if (left === 0) return;
      stalls = rows.length > 0 ? 0 : stalls + 1;
      if (stalls === MOST_STALLS) throw new Error(`the store counts ${left} more rows, but does not give them`);
    }
  }

  /**
   * Hands the rows to `sink` in the store's own order, leaving out the query's ORDER BY, OFFSET and LIMIT. `total` is
   * their recent count. Each page must begin with the last rows of the page before, which shows that the order has held.
   * If it has not, the read begins once more. Gives `false`, with the sink cleared, if the order breaks again, if the rows
   * fall short of the count, or if the sink has ended the read.
   */
  async readUnsorted(query: SelectQuery, total: number, sink: PageSink): Promise<boolean> {
    for (let tries = 0; tries < UNSORTED_TRIES; tries++) {
      const end = await this.#tryUnsorted(query, total, sink);
      if (end === 'whole') return true;
      sink.clear();
      if (end === 'hopeless') break;
    }
    return false;
  }

  async #tryUnsorted(query: SelectQuery, total: number, sink: PageSink): Promise<'whole' | 'moved' | 'hopeless'> {
    const first = await this.request(query.withoutRows());
    // Virtuoso keeps its plan, and so its order, for each text that it has seen. A new comment has all pages planned anew.
    const comment = `# ${randomUUID()}\n`;
    const rowsAt = this.#pageReader((...page) => comment + query.unsortedPage(...page), first);
    let overlap: readonly Row[] = [];
    for (let position = 0, expected = total; ; ) {
      const rows = await rowsAt(position - overlap.length);
      if (!isDeepStrictEqual(rows.slice(0, overlap.length), overlap)) return 'moved';
      const fresh = rows.slice(overlap.length);
      if (!sink.add({ variables: first.variables, rows: fresh })) return 'hopeless';
      position += fresh.length;
      overlap = rows.slice(-Math.ceil(rows.length * OVERLAP));
      if (position < expected && fresh.length > 0) continue;

      // Rows that have come or gone may have moved the end, so it counts only if a new count agrees with the old.
      const counted = await this.count(query.counting());
      if (counted === expected || fresh.length === 0) return position === counted ? 'whole' : 'hopeless';
      expected = counted;
    }
  }

  /** Gives a function that reads the page at an offset. It asks again for the numbers that Virtuoso has rounded. */
  #pageReader(pageQuery: SelectQuery['page'], first: Results): (offset: number) => Promise<readonly Row[]> {
    const { variables } = first;
    const asText = roundedColumns(variables, first);
    const rowsAt = async (offset: number): Promise<readonly Row[]> => {
      const page = await this.request(pageQuery(variables, textColumns(asText), offset, this.#store.pageRows));
      const rounded = roundedColumns(variables, page).filter((name) => !asText.includes(name));
      if (rounded.length === 0) return exactRows(variables, page.rows, asText);
      asText.push(...rounded);
      return rowsAt(offset);
    };
    return rowsAt;
  }

  async *#sortedPages(query: SelectQuery, first: Results, counted: number): AsyncIterable<readonly Row[]> {
    const rowsAt = this.#pageReader(query.page.bind(query), first);
    const cursor = new Cursor(query.offset);
    for (let wanted = query.limit, longest = 0, stalls = 0, isChanging = false; wanted > 0; ) {
      const { rows, seen } = await cursor.next(rowsAt, this.rowCap);
      const fresh = rows.slice(seen, seen + wanted);
      if (fresh.length > 0) yield fresh;
      wanted -= fresh.length;
      stalls = fresh.length > 0 ? 0 : stalls + 1;
      const mayBeCut = rows.length >= longest && stalls === 0;
      longest = Math.max(longest, rows.length);
      if (wanted === 0 || (mayBeCut && rows.length >= this.rowCap)) continue;

      const total = await this.count(query.counting());
      isChanging ||= total !== counted;
      // A count that has fallen may hide a cut, so then only another page can tell.
      if (cursor.position >= total && (total >= counted || !mayBeCut)) return;
      // A store that keeps growing always counts more than it gave a moment before.
      if (stalls === MOST_STALLS && isChanging && rows.length < longest) return;
      if (stalls === MOST_STALLS) throw new Error(`the store counts ${total} rows, but gives only ${cursor.position}`);
      if (mayBeCut && cursor.position < Math.min(total, counted)) this.rowCap = longest;
    }
  }
}
