import { BadRecord } from '../marc/record-builder.ts';
import type { Parsed, Place, ReadOptions } from '../reading/parsed.ts';
import { peek } from '../reading/peek.ts';
import { HEAD_BYTES, type Reader } from '../reading/reader.ts';
import { roughText } from '../reading/text.ts';
import { LINE_BREAK } from '../tables/lines.ts';
import { DELIMITERS, type Row, rowsOf } from '../tables/rows.ts';
import { digitsLost, restoredNumber } from '../tables/spreadsheet.ts';
import { Header, type Values } from './columns.ts';
import { idOf } from './identifiers.ts';
import { originalOfRows, possibleIdsOf } from './titles.ts';
import { LINK, recordOfTitle } from './to-marc.ts';

const MOST_LINES_ABOVE_HEADER = 30;
/** Above the header, a row with fewer cells is the list's title or the like. */
const FEWEST_CELLS_OF_TITLE = 4;

/** Gives a record for each row. Rows that share an id are gathered once the whole delivery is read: see `titlesOf`. */
export const kbartReader: Reader = {
  syntax: 'kbart',
  recognises: ({ text }) => delimiterOf(text) !== undefined,
  read,
};

function delimiterOf(start: string): string | undefined {
  const lines = start.split(LINE_BREAK, MOST_LINES_ABOVE_HEADER + 1).filter((line) => /title/i.test(line));
  return DELIMITERS.find((delimiter) => lines.some((line) => Header.of(line.split(delimiter))));
}

async function* read(source: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncGenerator<Parsed> {
  const { start, bytes } = await peek(source, HEAD_BYTES);
  const waiting: Row[] = [];
  let header: Header | undefined;
  let previous: Row | undefined;
  let number = 0;
  for await (const next of rowsOf(bytes, delimiterOf(roughText(start)) ?? '\t', options)) {
    // Lists that were joined have a header each.
    const stated = Header.of(next.cells);
    header = stated ?? header;
    if (!stated && (header || next.cells.filter(Boolean).length >= FEWEST_CELLS_OF_TITLE)) waiting.push(next);
    if (!header) continue;
    for (const row of waiting.splice(0)) {
      yield parsedRow(header, row, previous, { number: ++number, line: row.number });
      previous = row;
    }
  }
  if (number === 0) yield { kind: 'unread', reason: 'it is a KBART list with a header and no titles' };
}

function parsedRow(header: Header, row: Row, previous: Row | undefined, place: Place): Parsed {
  const values = header.valuesIn(row.cells);
  const misfit = whyCellsDoNotFit(header, row, values, previous);
  const shortened = [values.title_id, values.online_identifier, values.print_identifier].find(
    (cell) => restoredNumber(cell) === undefined,
  );
  const id = idOf(values);
  const isIdLost = shortened !== undefined && (shortened === values.title_id || values.title_id === '');
  const isIdKnown = !misfit && !isIdLost && !(row.isGarbled && /[^ -~]/.test(id ?? ''));
  const titleRow = { id: isIdKnown ? id : undefined, header: header.cells, cells: row.cells, isGarbled: row.isGarbled };
  const original = originalOfRows([titleRow]);
  const rejection = (reason: string): Parsed => ({
    kind: 'unreadable',
    reason,
    place,
    id: titleRow.id,
    original,
    titleRow,
  });

  if (misfit) return rejection(misfit);
  if (row.isGarbled)
    return rejection(
      'it is not UTF-8: save the list as UTF-8, or name its encoding with --encoding, such as windows-1252',
    );
  if (shortened) return rejection(digitsLost(shortened));
  if (!values.publication_title) return rejection('it has no publication_title');
  if (id === undefined) return rejection('it has no title_id, ISBN, ISSN or title_url, so nothing can serve as its id');
  try {
    const possibleIds = possibleIdsOf(id, [values]);
    return { kind: 'marc', syntax: 'kbart', place, ...recordOfTitle(id, [values]), original, titleRow, possibleIds };
  } catch (error) {
    if (error instanceof BadRecord) return rejection(error.message);
    throw error;
  }
}

/** Many lists leave out empty cells at a row's end, or add some. So it is the link's place that shows a shift. */
function whyCellsDoNotFit(header: Header, row: Row, values: Values, previous: Row | undefined): string | undefined {
  const [{ cells }, width] = [row, header.cells.length];
  const counts = `it has ${cells.length} cells under ${width} headers`;
  if (cells.slice(width).some(Boolean)) return `${counts}: a value may hold a tab or another delimiter`;
  const isShorter = previous && previous.cells.length >= width && previous.cells.slice(cells.length).some(Boolean);
  if (row.isUnended && isShorter) return `${counts}, and the file ends there: it may not have been copied whole`;
  const at = header.placeOf('title_url');
  if (at === undefined || LINK.test(values.title_url)) return undefined;
  const areIdsLinks = !previous || LINK.test(header.valuesIn(previous.cells).title_id);
  const mayBeLinks = [header.placeOf('notes'), areIdsLinks && header.placeOf('title_id')];
  const isLinkAt = (place: number): boolean => LINK.test(cells[place] ?? '');
  const isShifted =
    cells.length === width
      ? [at - 1, at + 1].some((place) => isLinkAt(place) && !mayBeLinks.includes(place))
      : cells.some((cell, place) => isLinkAt(place) && cell !== values.notes);
  if (isShifted)
    return `${counts}, and its link is not under title_url: a cell before that is missing, or is one too many`;
  const lacksLink = cells.length <= at && previous && previous.cells.length > at;
  return lacksLink ? `${counts}: a line break may have split the row` : undefined;
}
