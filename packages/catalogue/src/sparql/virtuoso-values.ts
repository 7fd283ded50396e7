/*
 * Virtuoso writes booleans as 1 and 0, and rounds floating-point numbers to six digits. STR() gives all the digits
 * that it has, so a column with such numbers is asked for a second time, as text.
 */
import { type Row, type Term, XSD } from './store.ts';

const [BOOLEAN, DOUBLE, FLOAT] = [`${XSD}boolean`, `${XSD}double`, `${XSD}float`];

export function roundedColumns(variables: readonly string[], rows: readonly Row[]): string[] {
  return variables.filter((name) => rows.some((row) => isRounded(row[name])));
}

export function textColumns(variables: readonly string[]): string {
  return variables.map((name) => `(STR(?${name}) AS ?accessionText_${name})`).join(' ');
}

/** The rows with their true values, and without the text columns that were asked for. */
export function exactRows(variables: readonly string[], rows: readonly Row[], asText: readonly string[] = []): Row[] {
  return rows.map((row) => {
    if (asText.length === 0 && !variables.some((name) => row[name]?.datatype === BOOLEAN)) return row;
    return Object.fromEntries(variables.map((name) => [name, exactTerm(row[name], row[`accessionText_${name}`])]));
  });
}

function exactTerm(term: Term | undefined, text: Term | undefined): Term | undefined {
  if (term?.type !== 'typed-literal') return term;
  if (term.datatype === BOOLEAN) return { ...term, value: { 0: 'false', 1: 'true' }[term.value] ?? term.value };
  // STR() spells INF and NaN in lower case, which XSD does not allow.
  if (!isRounded(term) || !text || !/\d/.test(text.value)) return term;
  return { ...term, value: term.datatype === FLOAT ? shortestFloat(text.value) : text.value };
}

function isRounded(term: Term | undefined): boolean {
  return term?.type === 'typed-literal' && (term.datatype === DOUBLE || term.datatype === FLOAT);
}

// STR() widens a float to a double, which makes 1.100000023841858 of 1.1.
function shortestFloat(text: string): string {
  const float = Math.fround(Number(text));
  for (let digits = 1; Number.isFinite(float) && digits <= 9; digits++) {
    const short = Number(float.toPrecision(digits));
    if (Math.fround(short) === float) return String(short);
  }
  return text;
}
