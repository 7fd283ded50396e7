import { counted, formatCount } from '@accession/config';
import { type Inspection, MOST_FIELD_NAMES, type Occurrence, type Some } from '@accession/extractor';
import { describeNoteCounts } from '@accession/jobs';
import { tableLines } from './print.ts';

const MOST_SHOWN = 10;

const TITLES: Readonly<Record<string, string>> = {
  iso2709: 'ISO 2709',
  marcxml: 'MARCXML',
  'aleph-sequential': 'Aleph sequential',
  'marc-json': 'MARC-in-JSON',
  mrk: 'MarcEdit text',
  kbart: 'KBART',
  turtle: 'Turtle or N-Triples',
  'rdf-xml': 'RDF/XML',
  'json-ld': 'JSON-LD',
  rdf: 'RDF',
  ascii: 'ASCII',
  'utf-8': 'UTF-8',
  'utf-16le': 'UTF-16',
  'utf-16be': 'UTF-16',
  'marc-8': 'MARC-8',
  iso5426: 'ISO 5426',
};

/** Paragraphs, each with an empty line after it. */
export function inspectionLines(found: Inspection): string[] {
  const marc = found.records - (found.kinds.rdf ?? 0);
  return [
    overviewLines(found),
    describeNoteCounts(found.notes).map(
      (note) => `note: ${note.replace(/; (?:its|the) outcomes? .*/, '').replace('loaded', 'read')}`,
    ),
    firstFewLines('unreadable', found.unreadable, ({ name, number, reason }) =>
      number === undefined ? `${name}: ${reason}` : `${name}, record ${formatCount(number)}: ${reason}`,
    ),
    firstFewLines('not read', found.unread, ({ name, reason, firstLine, encoding }) =>
      firstLine === undefined
        ? `${name}: ${reason}`
        : `${name}: a list or table (${titleOf(encoding)}), which is read only if the profile's files name it`,
    ),
    firstFewLines('ignored', found.ignored, (name) => name),
    fieldLines(found, marc),
    propertyLines(found),
    found.isCutShort ? [`only the first ${formatCount(MOST_FIELD_NAMES)} different fields were counted`] : [],
    idLines(found),
    found.formats.kbart
      ? ['Each row of a KBART list counts as a record here. Such a list needs no id in its profile.']
      : [],
    found.kinds.rdf ? ["The id of an RDF record is its subject's IRI."] : [],
  ].flatMap((lines) => (lines.length > 0 ? [...lines, ''] : []));
}

function overviewLines({ records, kinds, deletions, formats, encodings }: Inspection): string[] {
  const each = (counts: Readonly<Record<string, number>>, unit: string): string[] =>
    Object.entries(counts).map(([name, count]) => `${titleOf(name)} (${counted(count, unit)})`);
  const byKind = Object.entries(kinds).map(([kind, count]) => `${formatCount(count)} ${titleOf(kind)}`);
  const rows = [
    ['records', records > 0 ? byKind.join(', ') : 'none'],
    ['deletions', deletions > 0 ? formatCount(deletions) : ''],
    ['formats', each(formats, 'file').join(', ')],
    ['encodings', [...each(encodings.marc, 'record'), ...each(encodings.rdf, 'RDF file')].join(', ')],
  ];
  return tableLines(rows.filter(([, text]) => text !== ''));
}

function firstFewLines<T>(heading: string, { count, first }: Some<T>, line: (item: T) => string): string[] {
  if (count === 0) return [];
  const more = count > MOST_SHOWN ? [`and ${formatCount(count - MOST_SHOWN)} more`] : [];
  const lines = [...first.slice(0, MOST_SHOWN).map(line), ...more];
  return [`${heading}: ${formatCount(count)}`, ...lines.map((text) => `  ${text}`)];
}

function fieldLines({ fields }: Inspection, total: number): string[] {
  const rows = new Map<string, string[]>();
  for (const one of fields) {
    const [tag, code] = [one.name.slice(0, 3), one.name.slice(3)];
    if (code === '') rows.set(tag, cellsOf(one, total));
    else rows.get(tag)?.push(`${code} ${formatCount(one.records)}`);
  }
  const cells = [...rows.values()].map((row) => [...row.slice(0, 4), row.slice(4).join('  ')]);
  return tableUnder(['FIELD', 'RECORDS', 'SHARE', 'TIMES', 'RECORDS WITH EACH SUBFIELD'], cells);
}

function propertyLines({ properties, kinds }: Inspection): string[] {
  const rows = properties.map((one) => cellsOf(one, kinds.rdf ?? 0));
  return tableUnder(['PROPERTY', 'RECORDS', 'SHARE', 'TIMES'], rows);
}

function cellsOf({ name, records, times }: Occurrence, total: number): string[] {
  return [name, formatCount(records), share(records, total), formatCount(times)];
}

function idLines({ ids }: Inspection): string[] {
  const rows = ids
    .filter(({ field, records, missing }) => field === '001' || records >= missing)
    .map(({ field, missing, repeated, serves }) => [
      field,
      serves ? 'yes' : 'no',
      formatCount(missing),
      formatCount(repeated),
    ]);
  return tableUnder(['AS ID', 'WOULD SERVE', 'MISSING', 'REPEATED'], rows);
}

function tableUnder(headings: readonly string[], rows: readonly string[][]): string[] {
  return rows.length > 0 ? tableLines([headings, ...rows]) : [];
}

/** It rounds down, so that 100% always means every record. */
function share(part: number, total: number): string {
  const percent = Math.floor((100 * part) / total);
  return percent === 0 ? '<1%' : `${percent}%`;
}

function titleOf(name: string): string {
  return TITLES[name] ?? name;
}
