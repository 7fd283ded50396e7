/* A list does not say how it is laid out, so its delimiter and its header are told from its first rows. */
import { DELIMITERS, LINE_BREAK, type Row, SEPARATOR_LINE } from '@accession/records';

export const SAMPLE_ROWS = 50;

const HEADER_WORD =
  /^(?:ids?|identifiers?|no|nr|num|numbers?|sys|system|control|records?|bib|mms|e?isbns?|e?issn|doi|oclc|ocn|lccn|ur[il]|iri|titles?|deleted?|deletes|deletions)$/i;

/** The delimiter that most lines have. If two are as common, the one with a space after it is only punctuation. */
export function delimiterOf(start: string): string {
  const lines = start
    .split(LINE_BREAK, SAMPLE_ROWS * 4)
    .map((line) => line.replace(/"[^"]*"/g, ''))
    .slice(0, SAMPLE_ROWS);
  const linesWith = (delimiter: string): number => lines.filter((line) => line.includes(delimiter)).length;
  const linesWithBare = (delimiter: string): number =>
    lines.filter((line) => line.replaceAll(`${delimiter} `, '').includes(delimiter)).length;
  const [likeliest] = DELIMITERS.toSorted((a, b) => linesWith(b) - linesWith(a) || linesWithBare(b) - linesWithBare(a));
  return SEPARATOR_LINE.exec(start)?.[1] ?? likeliest ?? '\t';
}

export interface Layout {
  /** Counted from 0. */
  readonly column: number;
  /** The index of the header among the rows, or -1. The rows above it are a title or the like. */
  readonly headerAt: number;
}

/** `column` is a number from 1 or a header. Gives the reason if the ids cannot be found. */
export function layoutOf(sample: readonly Row[], column: string | undefined): Layout | string {
  if (column === undefined) {
    const wide = sample.filter(({ cells }) => cells.filter(Boolean).length > 1);
    if (wide.length * 2 >= sample.length)
      return 'it has several columns: say in the profile which one holds the ids, like deletes: { column: 1 }';
    return numbered(sample, sample.at(-1)?.cells.findIndex(Boolean) ?? 0);
  }
  if (/^[1-9]\d?$/.test(column)) {
    const isThere = sample.some(({ cells }) => cells.length >= Number(column));
    return isThere ? numbered(sample, Number(column) - 1) : `it has no column ${column}, which the profile names`;
  }
  for (const [headerAt, { cells }] of sample.entries()) {
    const at = cells.findIndex((cell) => bare(cell) === bare(column));
    if (at >= 0) return { column: at, headerAt };
  }
  const first = JSON.stringify(sample[0]?.text.slice(0, 100));
  return `it has no column headed "${column}", which the profile names; its first row is ${first}`;
}

function numbered(sample: readonly Row[], column: number): Layout {
  const cells = sample.map((row) => row.cells[column] ?? '');
  let headerAt = -1;
  for (const [index, cell] of cells.entries()) {
    if (cell === '') continue;
    if (!isHeading(cell, cells.slice(index + 1).filter(Boolean))) break;
    headerAt = index;
  }
  return { column, headerAt };
}

/** In doubt the cell is taken for an id, since an id gets an outcome and a heading is passed over in silence. */
function isHeading(cell: string, below: readonly string[]): boolean {
  const mostBelow = (pattern: RegExp): boolean =>
    below.length > 0 && below.filter((other) => pattern.test(other)).length * 2 >= below.length;
  if (/^0(?:01|20|35)$/.test(cell)) return mostBelow(/^(?!\d{1,4}$)/) && !below.some((other) => /^0\d\d$/.test(other));
  if (/^0\d\d ?\$[a-z]|^e?isbn[ _-]?1[03]$/i.test(cell)) return true;
  if (/^[a-z]+:\S|^="/i.test(cell)) return false;
  const isWord = cell.split(/[^\p{L}]+|(?<=\p{Ll})(?=\p{Lu})/u).some((word) => HEADER_WORD.test(word));
  if (!/\d/.test(cell)) return isWord || mostBelow(/\d{3}/);
  const isPhrase = /\s/.test(cell) && /\p{L}{3}/u.test(cell) && !/^\(\w+\)/.test(cell);
  return isPhrase && mostBelow(/^\S+$/);
}

function bare(header: string): string {
  return header
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_.-]/g, '');
}
