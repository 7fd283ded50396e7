const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\r])/;
const NUMBER_OR_PHONE = /^[+-][\d ().,/-]*(?:\d[eE][+-]?\d+)?$/;
const NEEDS_QUOTES = /[",;\t\r\n]/;

/** One line of CSV, quoted as RFC 4180 has it. A cell that a spreadsheet would run as a formula gets a leading `'`. */
export function csvLine(cells: readonly string[], escapeFormulas: boolean): string {
  const line = cells.map((cell) => quoted(escapeFormulas && isFormula(cell) ? `'${cell}` : cell)).join(',');
  // Readers skip an empty line.
  return `${line || '""'}\n`;
}

function isFormula(cell: string): boolean {
  return FORMULA.test(cell) && !NUMBER_OR_PHONE.test(cell);
}

function quoted(cell: string): string {
  return NEEDS_QUOTES.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

/** A line that `rowsOf` reads as these cells. */
export function lineOf(cells: readonly string[], delimiter: string): string {
  const needsQuotes = (cell: string): boolean => cell.includes(delimiter) || /^"|[\r\n]/.test(cell);
  return cells.map((cell) => (needsQuotes(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(delimiter);
}
