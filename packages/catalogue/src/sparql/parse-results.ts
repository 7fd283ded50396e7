import { type Results, type Row, XSD } from './store.ts';

const BOOLEANS: Partial<Record<string, string>> = { 0: 'false', 1: 'true' };

/**
 * SPARQL's JSON results, as the standard spells them. Virtuoso writes booleans as 1 and 0, and says `typed-literal`
 * before 7.2.16. All its versions are known by `distinct` and `ordered`, which the standard does not have; its
 * `Server` header would not come through a proxy.
 */
export function parseResults(json: string): Results {
  const { head, results, boolean } = JSON.parse(json);
  if (boolean !== undefined) {
    return { variables: ['answer'], rows: [{ answer: { type: 'literal', value: String(boolean) } }] };
  }
  const rows: Record<string, { type: string; value: string; datatype?: string }>[] = [...results.bindings];
  let isVirtuoso = 'distinct' in results && 'ordered' in results;
  for (const row of rows) {
    for (const term of Object.values(row)) {
      if (term.type === 'typed-literal') [term.type, isVirtuoso] = ['literal', true];
      if (isVirtuoso && term.datatype === `${XSD}boolean`) term.value = BOOLEANS[term.value] ?? term.value;
    }
  }
  return { variables: [...head.vars], rows: rows as Row[], isRounded: isVirtuoso };
}
