/*
 * Rows that share an id are one title with gaps in its coverage, or several titles, as where a journal has changed its
 * name. If they are several, none keeps the bare id: whichever did could be another in the next list, and would then be
 * a conflict.
 */
import { hash } from 'node:crypto';
import type { MarcRecord } from '../marc/marc-record.ts';
import type { Note } from '../note.ts';
import type { Original } from '../reading/parsed.ts';
import { lineOf } from '../tables/write.ts';
import { Header, type Values } from './columns.ts';
import { numberOf } from './identifiers.ts';
import { isMonograph, recordOfTitle, SHARED_ID_MARK } from './to-marc.ts';

/** A row of a KBART list. It can be kept as JSON. */
export interface TitleRow {
  /** Missing where the row is too damaged to tell. */
  readonly id: string | undefined;
  readonly header: readonly string[];
  readonly cells: readonly string[];
  readonly isGarbled: boolean;
}

export interface Title<Row extends TitleRow> {
  readonly rows: readonly Row[];
  readonly record: MarcRecord;
  readonly notes: readonly Note[];
  readonly original: Original;
  readonly possibleIds: readonly string[];
}

/** The titles of readable rows that share this id. */
export function titlesOf<Row extends TitleRow>(id: string, rows: readonly Row[]): Title<Row>[] {
  const groups = [...groupsOf(rows)].map(([key, group]) => {
    const values = group.map((one) => one.values);
    return { key, values, number: numbersOf(values)[0], rows: group.map(({ row }) => row) };
  });
  const uses = new Map<string | undefined, number>();
  for (const { number } of groups) uses.set(number, (uses.get(number) ?? 0) + 1);
  return groups.map(({ key, values, number, rows: own }) => {
    const ending = number && uses.get(number) === 1 ? number : shortHash(key);
    const ownId = groups.length > 1 ? `${id}${SHARED_ID_MARK}${ending}` : id;
    const original = originalOfRows(ownId === id ? own : own.map((row) => withTitleId(row, ownId)));
    return { rows: own, ...recordOfTitle(ownId, values), original, possibleIds: possibleIdsOf(id, values) };
  });
}

/** The ids that a title has while it is alone under its `title_id`, and while it shares that with others. */
export function possibleIdsOf(id: string, rows: readonly Values[]): string[] {
  const bare = id.includes(SHARED_ID_MARK) ? id.slice(0, id.lastIndexOf(SHARED_ID_MARK)) : id;
  const endings = [...numbersOf(rows).slice(0, 1), ...rows.slice(0, 1).map((values) => shortHash(keyOf(values)))];
  return [bare, ...endings.map((ending) => bare + SHARED_ID_MARK + ending)];
}

export function areOneTitle(rows: readonly TitleRow[]): boolean {
  return groupsOf(rows).size === 1;
}

/** With a header above them. */
export function originalOfRows(rows: readonly TitleRow[]): Original {
  const lines = rows.flatMap(({ header, cells, isGarbled }, index) => {
    const isUnderSame = rows[index - 1]?.header.join('\t') === header.join('\t');
    const heading = isUnderSame ? '' : `${lineOf(header, '\t')}\n`;
    return [
      Buffer.from(index > 0 ? `\n${heading}` : heading),
      Buffer.from(lineOf(cells, '\t'), isGarbled ? 'latin1' : 'utf8'),
    ];
  });
  // The rows that follow in a file of rejects go by the first header.
  const [first, last] = [rows[0], rows.at(-1)].map((row) => lineOf(row?.header ?? [], '\t'));
  if (first !== last) lines.push(Buffer.from(`\n${first}`));
  return { syntax: 'kbart', bytes: Buffer.concat(lines) };
}

function groupsOf<Row extends TitleRow>(rows: readonly Row[]): Map<string, { row: Row; values: Values }[]> {
  const groups = new Map<string, { row: Row; values: Values }[]>();
  let header: Header | undefined;
  for (const row of rows) {
    if (header?.cells.join('\t') !== row.header.join('\t')) header = new Header(row.header);
    const values = (header as Header).valuesIn(row.cells);
    const key = keyOf(values);
    if (!groups.get(key)?.push({ row, values })) groups.set(key, [{ row, values }]);
  }
  return groups;
}

/** What tells titles under one id apart. */
function keyOf(values: Values): string {
  const { publication_title: title, first_author: author, monograph_volume, monograph_edition } = values;
  return (isMonograph(values) ? [title, author, monograph_volume, monograph_edition] : [title])
    .join('\t')
    .toLowerCase();
}

/** Those of the online edition come first. */
function numbersOf(rows: readonly Values[]): string[] {
  const numbers = (some: readonly Values[]): string[] => some.flatMap((one) => numberOf(one) ?? []).sort();
  return [...numbers(rows.filter((one) => one.online_identifier)), ...numbers(rows)];
}

function shortHash(text: string): string {
  return hash('sha256', text).slice(0, 10);
}

/** So that it makes the same record when it is delivered without the other titles of its id. */
function withTitleId(row: TitleRow, id: string): TitleRow {
  const at = new Header(row.header).placeOf('title_id');
  const header = at === undefined ? [...row.header, 'title_id'] : row.header;
  const cells = header.map((_, index) => (index === (at ?? header.length - 1) ? id : (row.cells[index] ?? '')));
  return { ...row, header, cells };
}
