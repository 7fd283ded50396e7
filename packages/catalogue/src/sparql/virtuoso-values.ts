/*
 * Virtuoso rounds floating-point numbers to six digits. STR() gives all the digits that it has, so a column with
 * such numbers is asked for a second time, as text.
 */
import { type Results, type Row, type Term, XSD } from './store.ts';

const [DOUBLE, FLOAT] = [`${XSD}double`, `${XSD}float`];

export function roundedColumns(variables: readonly string[], { rows, isRounded }: Results): string[] {
  return isRounded ? variables.filter((name) => rows.some((row) => isFloating(row[name]))) : [];
}

export function textColumns(variables: readonly string[]): string {
  return variables.map((name) => `(STR(?${name}) AS ?accessionText_${name})`).join(' ');
}

/** The rows with their true values, and without the text columns that were asked for. */
export function exactRows(
  variables: readonly string[],
  rows: readonly Row[],
  asText: readonly string[],
): readonly Row[] {
  if (asText.length === 0) return rows;
  return rows.map((row) =>
    Object.fromEntries(variables.map((name) => [name, exactTerm(row[name], row[`accessionText_${name}`])])),
  );
}

function exactTerm(term: Term | undefined, text: Term | undefined): Term | undefined {
  // STR() spells INF and NaN in lower case, which XSD does not allow.
  if (!term || !isFloating(term) || !text || !/\d/.test(text.value)) return term;
  return { ...term, value: term.datatype === FLOAT ? shortestFloat(text.value) : text.value };
}

function isFloating(term: Term | undefined): boolean {
  return term?.datatype === DOUBLE || term?.datatype === FLOAT;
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
