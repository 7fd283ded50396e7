/* Undoes what a spreadsheet does to the text of a cell. */

const SCIENTIFIC = /^(\d)(?:[.,](\d+))?E\+(\d{1,2})$/i;

/**
 * A whole number as it was before a spreadsheet showed it as 254026.0, 254,026 or 2.54026E+05. Any other text stays as it is.
 * Gives `undefined` where digits are lost, as in 9.78E+12.
 */
export function restoredNumber(cell: string): string | undefined {
  const [, first, decimals = '', exponent] = SCIENTIFIC.exec(cell) ?? [];
  if (/^[1-9]\d{0,2}(?:,\d{3})+$/.test(cell)) return cell.replaceAll(',', '');
  if (first === undefined) return cell.replace(/^(\d+)[.,]00?$/, '$1');
  return decimals.length === Number(exponent) ? first + decimals : undefined;
}

export function digitsLost(cell: string): string {
  return `a spreadsheet has shortened a number to ${cell}: write it out in full, and keep its column formatted as text`;
}

/** The text of a cell like `="001"`, which is how a spreadsheet is told to leave a value alone. */
export function protectedText(cell: string): string | undefined {
  return /^="([^"]*)"$/.exec(cell)?.[1];
}
