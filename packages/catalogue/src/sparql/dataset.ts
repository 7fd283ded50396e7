import type { SparqlStore } from './store.ts';
import { namesDataset, tokensOf, variableOf } from './tokens.ts';

/** A query with no FROM at all would see the whole store. */
const EMPTY_GRAPH = '<urn:accession:empty>';
/** `DEFINE`, `bif:` and `sql:` are Virtuoso's. */
const REACHING = /^(?:(?:FROM|GRAPH|SERVICE|DEFINE)$|bif:(?!contains$)|sql:)/;

/** The store as if it held only these graphs, and those that a query names. A query with a FROM is left as it is. */
export function withinGraphs(store: SparqlStore, graphs: readonly string[]): SparqlStore {
  const given = graphs.length > 0 ? graphs.map((graph) => `<${graph}>`) : [EMPTY_GRAPH];
  const confined = (query: string): string => {
    const tokens = tokensOf(query);
    const where = tokens.find(({ text, depth }) => depth === 0 && (text === 'WHERE' || text === '{'));
    if (!where || namesDataset(query)) return query;
    const named = tokens.filter((token, at) => tokens[at - 1]?.text === 'GRAPH' && !variableOf(token));
    const dataset = [
      ...given.map((graph) => `FROM ${graph}`),
      ...[...new Set([...given, ...named.map(({ text }) => text)])].map((graph) => `FROM NAMED ${graph}`),
    ];
    return `${query.slice(0, where.start)} ${dataset.join(' ')} ${query.slice(where.start)}`;
  };
  return { pageRows: store.pageRows, query: (text, options) => store.query(confined(text), options) };
}

/** The first word by which a query, or a part of one, may read more than the graphs that it is given. */
export function wordReachingOut(sparql: string): string | undefined {
  return tokensOf(sparql).find(({ text }) => REACHING.test(text))?.text;
}
