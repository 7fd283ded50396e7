import { XSD } from '../sparql/store.ts';
import { type Token, tokensOf, variableOf } from '../sparql/tokens.ts';

const PREDEFINED = Object.entries({
  rdf: 'http://www.w3.org/1999/02/22-rdf-syntax-ns#',
  rdfs: 'http://www.w3.org/2000/01/rdf-schema#',
  xsd: XSD,
});

/**
 * Rewrites the liberties that queries written for Virtuoso take most: `SELECT ?s AS ?x, COUNT(?o) AS ?n`, and
 * prefixes that are not declared. Lines keep their numbers.
 */
export function standardSparql(query: string): string {
  const tokens = tokensOf(query);
  const edits = tokens.flatMap((token, at) => (token.text === 'SELECT' ? columnEdits(tokens, at) : []));
  const text = edits.reduceRight((text, [start, end, part]) => text.slice(0, start) + part + text.slice(end), query);
  const isUndeclared = (name: string): boolean =>
    tokens.some(({ text }) => text.startsWith(`${name}:`)) && !tokens.some(({ text }) => text === `${name}:`);
  return PREDEFINED.map(([name, iri]) => (isUndeclared(name) ? `PREFIX ${name}: <${iri}> ` : '')).join('') + text;
}

type Edit = readonly [start: number, end: number, replacement: string];

function columnEdits(tokens: readonly Token[], select: number): Edit[] {
  const depth = tokens[select]?.depth;
  const edits: Edit[] = [];
  let columnStart: number | undefined;
  for (let at = select + 1, token = tokens[at]; token; token = tokens[++at]) {
    if (token.depth !== depth || /^(DISTINCT|REDUCED)$/.test(token.text)) continue;
    if (/^(FROM|WHERE|\{)$/.test(token.text)) break;
    if (token.text === ',') {
      edits.push([token.start, token.end, ' ']);
      columnStart = undefined;
    } else if (token.text === 'AS' && columnStart !== undefined) {
      const end = tokens[++at]?.end ?? token.end;
      edits.push([columnStart, columnStart, '('], [end, end, ')']);
      columnStart = undefined;
    } else if (columnStart === undefined || beginsColumn(tokens[at - 1], token)) columnStart = token.start;
  }
  return edits;
}

/** A column begins where a value follows a value, with no operator between them. */
function beginsColumn(before: Token | undefined, token: Token): boolean {
  return (variableOf(before) !== undefined || before?.text === ')') && !/^[-+*/=<>!&|)]$/.test(token.text);
}
