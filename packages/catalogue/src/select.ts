import { UsageError } from '@accession/config';
import type { Catalogue } from './catalogue.ts';
import { rowsInSlices } from './oxigraph/slices.ts';
import { SelectQuery } from './sparql/select-query.ts';
import { Selector } from './sparql/selector.ts';
import { type RequestOptions, type Results, XSD } from './sparql/store.ts';
import { formOf, namesDataset, tokensOf } from './sparql/tokens.ts';

/** The whole answer to a user's SELECT or ASK. With no FROM, it sees the catalogue's graphs together. */
export async function* select(catalogue: Catalogue, query: string, options: RequestOptions): AsyncIterable<Results> {
  const form = formOf(query);
  if (form !== 'SELECT' && form !== 'ASK') {
    throw new UsageError(`expected a SELECT or an ASK query, found ${form ?? 'neither'}`);
  }
  // "$(cat file)" hands on the file's byte order mark.
  const bare = query.replace(/^\ufeff/, '');
  const text = namesDataset(bare) ? bare : withDataset(bare, await catalogue.graphs());
  if (form === 'SELECT' && catalogue.isEmbedded)
    return yield* rowsInSlices(catalogue.sparql, new SelectQuery(text), options);
  const selector = new Selector(catalogue.sparql, options);
  if (form === 'SELECT') return yield* selector.rows(new SelectQuery(text));
  // Virtuoso answers with a row that holds 1, or with none.
  const said = Object.values((await selector.request(text)).rows[0] ?? {})[0]?.value;
  const value = String(said === 'true' || said === '1');
  yield { variables: ['answer'], rows: [{ answer: { type: 'literal', datatype: `${XSD}boolean`, value } }] };
}

function withDataset(query: string, graphs: readonly string[]): string {
  const where = tokensOf(query).find(({ text, depth }) => depth === 0 && (text === 'WHERE' || text === '{'));
  if (!where) return query;
  const dataset = graphs.map((graph) => ` FROM <${graph}> FROM NAMED <${graph}> `).join('');
  return query.slice(0, where.start) + dataset + query.slice(where.start);
}
