/*
 * Oxigraph gives an answer as one string, so a large result must come in slices. It works through the query anew for each,
 * which is why their number is limited, and not their size. They need no sorting: the same triples give the same order.
 */
import type { SelectQuery } from '../sparql/select-query.ts';
import { Selector } from '../sparql/selector.ts';
import type { RequestOptions, Results, SparqlStore } from '../sparql/store.ts';
import { tokensOf } from '../sparql/tokens.ts';

const MOST_FURTHER_SLICES = 8;
const DIFFERS_EACH_TIME = /^(RAND|NOW|UUID|STRUUID|BNODE)$/;

/** All the rows that the embedded catalogue has for the query at one moment, in at least one piece. */
export async function* rowsInSlices(
  store: SparqlStore,
  query: SelectQuery,
  options: RequestOptions,
): AsyncIterable<Results> {
  const { offset, limit } = query;
  const { pageRows } = store;
  if (limit <= pageRows || tokensOf(query.text).some(({ text }) => DIFFERS_EACH_TIME.test(text))) {
    return yield* inPieces(await store.query(query.text, options), pageRows);
  }
  const first = await store.query(query.slice(offset, pageRows), options);
  yield first;
  if (first.rows.length < pageRows) return;

  const selector = new Selector(store, { ...options, isContinued: true });
  const end = Math.min(await selector.count(query.counting()), offset + limit);
  const size = Math.max(pageRows, Math.ceil((end - offset - pageRows) / MOST_FURTHER_SLICES));
  for (let at = offset + pageRows, last = first.rows.at(-1); at < end; at += size) {
    // Each begins with the last row of the one before, which shows that the order has held.
    const { variables, rows } = await selector.request(query.slice(at - 1, Math.min(size, end - at) + 1));
    if (JSON.stringify(rows[0]) !== JSON.stringify(last)) {
      throw new Error(`the answer changed its order at row ${at}: give the query an ORDER BY of all its columns`);
    }
    last = rows.at(-1);
    yield* inPieces({ variables, rows: rows.slice(1) }, pageRows);
  }
}

function* inPieces({ variables, rows }: Results, size: number): Iterable<Results> {
  for (let at = 0; at === 0 || at < rows.length; at += size) yield { variables, rows: rows.slice(at, at + size) };
}
