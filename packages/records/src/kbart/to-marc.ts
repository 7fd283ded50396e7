import { bareDoi } from '../marc/description.ts';
import type { DataField, MarcRecord } from '../marc/marc-record.ts';
import { RecordBuilder } from '../marc/record-builder.ts';
import type { Note } from '../note.ts';
import { restoredNumber } from '../tables/spreadsheet.ts';
import type { Values } from './columns.ts';
import { type Bound, coverageInWords, coverageOf, dateIn, embargoInWords, type OnDoubt, yearOf } from './coverage.ts';
import { identifiersIn } from './identifiers.ts';

/** Stands between a `title_id` that several titles share and what tells them apart. */
export const SHARED_ID_MARK = '~';
export const LINK = /^(?:https?|ftp):\/\//i;

const NOT_REPEATED = ['100', '245'];

type Part = readonly [code: string, value: string | false | undefined];

/** The record of one title's rows, in whatever order they come. Throws `BadRecord`. */
export function recordOfTitle(id: string, given: readonly Values[]): { record: MarcRecord; notes: Note[] } {
  const builder = new RecordBuilder();
  const onDoubt: OnDoubt = (text) => builder.note('doubtful-cell', text);
  const rows = given.length > 1 ? inOrder(given) : given;
  const isBook = rows.every(isMonograph);
  const year = isBook ? rows.map((row) => yearOf(publicationDate(row, onDoubt))).find(Boolean) : undefined;
  const dates = isBook ? (year ? `s${year}    ` : 'nuuuuuuuu') : 'uuuuuuuuu';
  builder.leader(`00000na${isBook ? 'm' : 's'} a22000003u 4500`);
  builder.controlField('001', id);
  builder.controlField('007', 'cr |||||||||||');
  // The date of entry is left open, or the same list would change every record on the next day.
  builder.controlField('008', `||||||${dates}xx |||||o|||||||||||||| d`);

  const doi = id.includes(SHARED_ID_MARK) ? undefined : bareDoi(id);
  const fields = [
    ...(doi ? field('024', '7 ', ['a', doi], ['2', 'doi']) : []),
    ...field('338', '  ', ['a', 'online resource'], ['b', 'cr'], ['2', 'rdacarrier']),
    ...rows.flatMap((row, index) => [
      ...numberFields(row, isBook, onDoubt),
      ...descriptionFields(row, isBook, onDoubt),
      ...accessFields(row, isBook, index + 1, onDoubt),
    ]),
  ];
  const distinct = new Map<string, DataField>();
  for (const one of fields) distinct.set(NOT_REPEATED.includes(one.tag) ? one.tag : JSON.stringify(one), one);
  for (const { tag, ind1, ind2, subfields } of [...distinct.values()].sort((a, b) => Number(a.tag) - Number(b.tag))) {
    if (subfields.some(({ value }) => value.includes('\ufffd')))
      onDoubt(`field ${tag} has the character U+FFFD, which a wrong encoding leaves behind`);
    builder.dataField(tag, ind1, ind2, subfields);
  }
  return { record: builder.finish(), notes: builder.notes };
}

/** Phase I has no `publication_type`. */
export function isMonograph(row: Values): boolean {
  if (/serial|journal|periodical|series/i.test(row.publication_type)) return false;
  if (/monograph|book/i.test(row.publication_type)) return true;
  const kinds = [row.online_identifier, row.print_identifier].flatMap(identifiersIn).map(({ kind }) => kind);
  if (kinds.includes('ISBN') || row.date_monograph_published_online || row.date_monograph_published_print) return true;
  return !kinds.includes('ISSN') && !row.date_first_issue_online && !row.num_first_vol_online;
}

/** By the start of their coverage. A row that is there twice counts once. */
function inOrder(rows: readonly Values[]): Values[] {
  const byText = new Map(rows.map((row) => [`${yearOf(row.date_first_issue_online)} ${Object.values(row)}`, row]));
  return [...byText].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
}

function publicationDate(row: Values, onDoubt: OnDoubt): string {
  const columns = ['date_monograph_published_online', 'date_monograph_published_print'] as const;
  return dateIn(row, columns.find((column) => row[column]) ?? 'date_first_issue_online', onDoubt);
}

function numberFields(row: Values, isBook: boolean, onDoubt: OnDoubt): DataField[] {
  const [online, print] = [identifiersIn(row.online_identifier), identifiersIn(row.print_identifier)];
  for (const { kind, value } of [...online, ...print])
    if (kind === 'other') onDoubt(`the identifier "${value}" is neither an ISBN nor an ISSN`);
  const codes = { ISBN: 'z', ISSN: 'x', other: 'o' };
  const printed: Part = ['d', dateIn(row, 'date_monograph_published_print', onDoubt)];
  const editions = print.map(({ kind, value }): Part[] => [printed, [codes[kind], value]]);
  return [
    ...online.flatMap(({ kind, value }) => {
      if (kind !== 'other') return field(kind === 'ISBN' ? '020' : '022', '  ', ['a', value]);
      return isBook ? field('020', '  ', ['z', value]) : field('022', '  ', ['y', value]);
    }),
    ...(editions.length === 0 && printed[1] ? [[printed]] : editions).flatMap((parts) =>
      field('776', '08', ['i', 'Print version:'], ...parts),
    ),
  ];
}

function descriptionFields(row: Values, isBook: boolean, onDoubt: OnDoubt): DataField[] {
  const namesIn = (cell: string): string[] => cell.split(';').flatMap((name) => name.trim() || []);
  const [author, ...coauthors] = namesIn(row.first_author);
  const [title, edition] = [row.publication_title, numberIn(row.monograph_edition)];
  return [
    ...field('100', '1 ', ['a', author]),
    ...field('245', `${author ? 1 : 0}${/^The /.test(title) ? 4 : 0}`, ['a', title]),
    ...field('250', '  ', ['a', edition !== '0' && edition]),
    ...field('264', ' 1', ['b', row.publisher_name], ['c', isBook && publicationDate(row, onDoubt)]),
    ...field('490', '0 ', ['v', numberIn(row.monograph_volume)]),
    ...coauthors.flatMap((name) => field('700', '1 ', ['a', name])),
    ...namesIn(row.first_editor).flatMap((name) => field('700', '1 ', ['a', name], ['e', 'editor'])),
    ...field('773', '0 ', ['w', numberIn(row.parent_publication_title_id)]),
    ...field('780', '00', ['w', numberIn(row.preceding_publication_title_id)]),
  ];
}

/** `link` ties the two ends of one coverage together. */
function accessFields(row: Values, isBook: boolean, link: number, onDoubt: OnDoubt): DataField[] {
  const [start, end] = isBook ? [] : coverageOf(row, onDoubt);
  const coverage = coverageInWords(start, end);
  const depth = /^(?:full[ _-]?text|e-?book)?\.?$/i.test(row.coverage_depth) ? '' : `Coverage: ${row.coverage_depth}`;
  const remarks = [...embargoInWords(row.embargo_info, onDoubt), depth, row.notes].filter(Boolean);
  const bound = (at: Bound | undefined, indicators: string, place: number): DataField[] =>
    at && (at.volume || at.issue || yearOf(at.date))
      ? field(
          '363',
          indicators,
          ['8', `${link}.${place}\\x`],
          ['a', at.volume],
          ['b', at.issue],
          ['i', yearOf(at.date)],
        )
      : [];
  const isFree = /^(?:f|free|oa|open access)$/i.test(row.access_type);
  const isPaid = /^p(?:aid)?$/i.test(row.access_type);
  if (row.access_type && !isFree && !isPaid) onDoubt(`access_type is "${row.access_type}": expected F or P`);
  if (row.title_url && !LINK.test(row.title_url)) onDoubt(`title_url is "${row.title_url}", which is not a link`);
  return [
    ...bound(start, end ? '00' : '01', 1),
    ...bound(end, '10', 2),
    ...(isFree ? field('506', '0 ', ['3', coverage], ['a', 'Open access']) : []),
    ...(isPaid ? field('506', '1 ', ['3', coverage], ['a', 'Access is restricted to subscribers']) : []),
    ...(row.title_url
      ? field('856', '40', ['3', coverage], ['u', row.title_url], ...remarks.map((text): Part => ['z', text]))
      : [coverage && `Available: ${coverage}`, ...remarks].flatMap((text) => field('500', '  ', ['a', text]))),
  ];
}

function numberIn(cell: string): string {
  return restoredNumber(cell) ?? cell;
}

/** There is none if no part has a value. */
function field(tag: string, [ind1 = ' ', ind2 = ' ']: string, ...parts: readonly Part[]): DataField[] {
  const subfields = parts.flatMap(([code, value]) => (value ? { code, value } : []));
  return subfields.length > 0 ? [{ tag, ind1, ind2, subfields }] : [];
}
