import {
  digitsLost,
  KINDS,
  type Kind,
  originalOfListed,
  type Parsed,
  type Place,
  protectedText,
  READERS,
  REJECTED_IDS_HEADER,
  type Reader,
  type ReadOptions,
  type Row,
  readEntry,
  restoredNumber,
  rowsOf,
  seemsToBeTable,
} from '@accession/records';
import { delimiterOf, layoutOf, SAMPLE_ROWS } from './layout.ts';

/** How a list of ids is read. */
export interface IdList {
  /** By its number from 1, or by its header. */
  readonly column?: string | undefined;
  readonly pad?: number | undefined;
  readonly kind?: Kind | undefined;
}

const LONGEST_ID = 2000;
/** One number with commas in it, which would be taken for several cells. */
const NUMBER_WITH_COMMA = /^(?:\d,\d+E\+\d+|\d{1,3}(?:,\d{3})+)$/i;

/** Reads a file of deletions: as records if it holds any, and otherwise as a list of ids. */
export function readDeletions(
  bytes: AsyncIterable<Uint8Array>,
  list: IdList,
  options: ReadOptions,
): AsyncIterable<Parsed> {
  const asList = idListReader(list, options.name ?? '');
  // Where a column is named, a KBART list is a table like any other.
  const ofRecords = READERS.filter(({ syntax }) => syntax !== 'kbart' || list.column === undefined);
  return readEntry(bytes, options, [...ofRecords, asList]);
}

/** For one entry, whose name the profile has said to be that of a file of deletions. */
function idListReader(list: IdList, name: string): Reader {
  let delimiter = '\t';
  return {
    syntax: 'id-list',
    recognises(head) {
      delimiter = delimiterOf(head.text);
      return seemsToBeTable(head, name);
    },
    read: (bytes, options) => readList(bytes, delimiter, list, options),
  };
}

async function* readList(
  bytes: AsyncIterable<Uint8Array>,
  delimiter: string,
  list: IdList,
  options: ReadOptions,
): AsyncGenerator<Parsed> {
  const rest = rowsOf(bytes, delimiter, options);
  const sample: Row[] = [];
  for (let next = await rest.next(); !next.done; next = await rest.next())
    if (sample.push(next.value) === SAMPLE_ROWS) break;
  if (sample.length === 0) return yield { kind: 'nothing' };
  const isOfRejects = sample[0]?.cells.join() === REJECTED_IDS_HEADER.join();
  const layout = isOfRejects ? { column: 0, headerAt: 0 } : layoutOf(sample, list.column);
  if (typeof layout === 'string') return yield { kind: 'unread', reason: layout };

  const header = sample[layout.headerAt]?.cells;
  const isOneColumn = !isOfRejects && (header ? header.length === 1 : list.column === undefined);
  let number = 0;
  for (const rows of [sample.slice(layout.headerAt + 1), rest]) {
    for await (const row of rows) {
      if (row.cells[layout.column] === header?.[layout.column] && header) continue;
      const isOneValue =
        (isOneColumn && row.cells.filter(Boolean).length > 1 && delimiter !== '\t') ||
        ((isOneColumn || !header) && layout.column === 0 && NUMBER_WITH_COMMA.test(row.text.trim()));
      const slipped = whyCellsHaveSlipped(row, header, layout.column);
      // The reject of a row that has slipped has no id, or running it unmended would delete the wrong record after all.
      const cell = isOneValue ? row.text.trim() : slipped ? '' : (row.cells[layout.column] ?? '');
      const doubt = isOneValue && list.column !== undefined ? oneOrSeveral(cell) : slipped;
      const place = { number: ++number, line: row.number };
      yield parsedRow(row, cell, place, isOfRejects ? statedIn(row) : list, doubt);
    }
  }
  if (number === 0) yield { kind: 'nothing' };
}

function statedIn({ cells: [, pad, kind] }: Row): IdList {
  return { pad: Math.min(Number(pad), 100) || undefined, kind: KINDS.find((known) => known === kind) };
}

function oneOrSeveral(text: string): string {
  return `${JSON.stringify(text.slice(0, 100))} may be one value or several cells: leave only the id in this row`;
}

/** A comma in a title that has no quotes would put a part of that title, such as a year, in the column of ids. */
function whyCellsHaveSlipped(
  { cells }: Row,
  header: readonly string[] | undefined,
  column: number,
): string | undefined {
  if (!header || column === 0 || !cells.slice(header.length).some(Boolean)) return undefined;
  return `it has ${cells.length} cells under ${header.length} headers, so its id may have slipped out of its column`;
}

function parsedRow(row: Row, cell: string, place: Place, list: IdList, doubt: string | undefined): Parsed {
  const { pad, kind = 'bibliographic' } = list;
  const id = idIn(cell, pad);
  const reason = id === undefined ? digitsLost(cell) : (doubt ?? faultOf(id, row));
  if (reason) return { kind: 'unreadable', reason, place, original: originalOfListed(cell, kind, pad, row.text) };
  return { kind: 'listed', id: id ?? '', of: kind, place };
}

function idIn(cell: string, pad: number | undefined): string | undefined {
  const plain = cell
    .replace(/^'(.*)'$/, '$1')
    .replace(/^'(?=[\d=+@-])/, '')
    .replace(/\p{Cf}/gu, '');
  // Only `pad` says that the ids are numbers, so that 254.026 cannot be one as it stands.
  const isGrouped = pad && /^[1-9]\d{0,2}(?:[.'’\s]\d{3})+$/.test(plain);
  const id = protectedText(plain)?.trim() ?? (isGrouped ? plain.replace(/\D/g, '') : restoredNumber(plain));
  return id !== undefined && pad && /^\d+$/.test(id) ? id.padStart(pad, '0') : id?.normalize('NFC');
}

function faultOf(id: string, { isGarbled }: Row): string | undefined {
  if (id === '') return 'the row has no id in the column of ids';
  if (isGarbled && /[^ -~]/.test(id))
    return 'its id is not UTF-8: save the list as UTF-8, or name its encoding with --encoding, such as windows-1252';
  if (id.length > LONGEST_ID) return `its id has more than ${LONGEST_ID.toLocaleString('en')} characters`;
  return /\p{Cc}/u.test(id) ? 'its id holds a line break or a control character: put one id in each row' : undefined;
}
