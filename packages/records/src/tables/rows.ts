/*
 * KBART has no quoting, so a title may begin with a quotation mark that never closes. A spreadsheet does quote, also
 * across lines. A CSV parser over the whole file would silently join the rows after such a mark. So a table is read
 * line by line, and a quoted cell takes in further lines only where they make one well-formed row.
 */
import { parse } from 'csv-parse/sync';
import type { ReadOptions } from '../reading/parsed.ts';
import { type Line, linesOf } from './lines.ts';

/** Its number is that of its first line. */
export interface Row extends Line {
  /** Without their quotes, and the white space around them. */
  readonly cells: readonly string[];
}

/** The likelier come first. */
export const DELIMITERS = ['\t', ';', ',', '|'];
/** Excel takes the delimiter from such a first line. */
export const SEPARATOR_LINE = /^"?sep=([^"\r\n])"?[\t;,| ]*(?:[\r\n]|$)/i;

const MOST_LINES_IN_ROW = 50;
const QUOTED = /^"[^"]*(?:""[^"]*)*"$/;

/** Blank rows are left out. */
export async function* rowsOf(
  bytes: AsyncIterable<Uint8Array>,
  delimiter: string,
  options: ReadOptions,
): AsyncGenerator<Row, void> {
  const lines = linesOf(bytes, options);
  const ahead: Line[] = [];
  const lineAt = async (index: number): Promise<Line | undefined> => {
    const next = index < ahead.length ? undefined : await lines.next();
    if (next?.value) ahead.push(next.value);
    return ahead[index];
  };
  let width = 0;
  for (let line = await lineAt(0); line; line = await lineAt(0)) {
    const pieces = line.text.split(delimiter).map((piece) => piece.trim());
    const mayHoldDelimiter = delimiter !== '\t' || pieces.length > width;
    const quoted = pieces.some(opensQuote) ? await quotedRow(lineAt, delimiter, mayHoldDelimiter) : undefined;
    const row = quoted ?? { ...line, cells: pieces.map(unquoted) };
    ahead.splice(0, quoted?.lines ?? 1);
    if (row.cells.every((cell) => /^[\0\x1a]*$/.test(cell)) || SEPARATOR_LINE.test(row.text)) continue;
    width = row.cells.length;
    yield row;
  }
}

function opensQuote(piece: string): boolean {
  return piece.startsWith('"') && !hasPairedQuotes(piece);
}

function hasPairedQuotes(text: string): boolean {
  return text.split('"').length % 2 === 1;
}

function unquoted(piece: string): string {
  return QUOTED.test(piece) ? piece.slice(1, -1).replaceAll('""', '"').trim() : piece;
}

async function quotedRow(
  lineAt: (index: number) => Promise<Line | undefined>,
  delimiter: string,
  mayHoldDelimiter: boolean,
): Promise<(Row & { readonly lines: number }) | undefined> {
  const taken: Line[] = [];
  for (let isOpen = false; taken.length === 0 || isOpen; ) {
    const line = taken.length < MOST_LINES_IN_ROW ? await lineAt(taken.length) : undefined;
    if (!line) return undefined;
    taken.push(line);
    if (!hasPairedQuotes(line.text)) isOpen = !isOpen;
  }
  const text = taken.map((line) => line.text).join('\n');
  const cells = cellsOf(text, delimiter);
  if (!cells || (!mayHoldDelimiter && cells.some((cell) => cell.includes(delimiter)))) return undefined;
  const [isGarbled, isUnended] = [taken.some((line) => line.isGarbled), taken.some((line) => line.isUnended)];
  return { number: taken[0]?.number ?? 0, text, isGarbled, isUnended, cells, lines: taken.length };
}

/** Gives `undefined` unless the text is one row, whose quoted cells end where they should. */
function cellsOf(text: string, delimiter: string): string[] | undefined {
  try {
    const rows = parse(text, { delimiter, record_delimiter: '\n', relax_quotes: true, ltrim: delimiter !== '\t' });
    const cells = rows.length === 1 ? rows[0]?.map((cell) => cell.trim()) : undefined;
    return cells?.some((cell) => cell.startsWith('"') && cell.includes('\n')) ? undefined : cells;
  } catch {
    return undefined;
  }
}
