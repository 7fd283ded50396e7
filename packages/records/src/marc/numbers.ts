import { bareIsbn, doiOf } from './description.ts';
import { controlValue, type DataField, dataFields, type MarcRecord, subfieldValues } from './marc-record.ts';
import { isUnimarc } from './unimarc.ts';

/** A number that names a work. Two are the same only if kind, scheme and value are. */
export interface StandardNumber {
  readonly kind: 'LCCN' | 'ISBN' | 'ISSN' | 'DOI' | 'standard number' | 'system number';
  /** Who gives such numbers out, where a kind has several. Those of two schemes neither agree nor disagree. */
  readonly scheme: string;
  /** In one spelling, whichever way the record has it. */
  readonly value: string;
  /** The record had it once, as before a merge at OCLC. */
  readonly isFormer?: true;
}

type NumberReader = (field: DataField) => StandardNumber[];

const lccn: NumberReader = (field) => withFormer(field, (text) => ({ kind: 'LCCN', scheme: '', value: lccnOf(text) }));
// The volumes of a set all carry its ISBN.
const isbn: NumberReader = (field) =>
  (subfieldValues(field, 'abq').some((text) => /\bset\b/i.test(text)) ? [] : subfieldValues(field, 'a')).map(
    (text) => ({
      kind: 'ISBN',
      scheme: '',
      value: isPlaceholder(bareIsbn(text) ?? '') ? '' : (isbn13(text) ?? ''),
    }),
  );
const issn: NumberReader = (field) =>
  subfieldValues(field, 'a').map((text) => ({
    kind: 'ISSN',
    scheme: '',
    value: /^\d{7}[\dx]/.exec(bare(text))?.[0] ?? '',
  }));
const systemNumber: NumberReader = (field) => withFormer(field, systemNumberOf);
const otherNumber =
  (scheme: (field: DataField) => string): NumberReader =>
  (field) =>
    subfieldValues(field, '2')[0]?.toLowerCase() === 'doi'
      ? []
      : subfieldValues(field, 'a').map((text) => ({
          kind: 'standard number',
          scheme: scheme(field),
          value: bare(text),
        }));

const schemeOf = (field: DataField): string =>
  subfieldValues(field, '2')[0]?.toLowerCase() ?? `${field.tag} ${field.ind1}`;

const MARC_21 = new Map([
  ['010', lccn],
  ['020', isbn],
  ['022', issn],
  ['024', otherNumber(schemeOf)],
  ['035', systemNumber],
]);
const UNIMARC = new Map([
  ...['013', '016', '017', '072', '073'].map((tag) => [tag, otherNumber(schemeOf)] as const),
  ['010', isbn],
  ['011', issn],
  ['035', systemNumber],
]);

/** In the order of the fields, with the DOI last. */
export function standardNumbers(record: MarcRecord): StandardNumber[] {
  const readers = isUnimarc(record) ? UNIMARC : MARC_21;
  const numbers: StandardNumber[] = [];
  for (const field of record.fields) {
    const read = readers.get(field.tag);
    if (read && 'subfields' in field) for (const number of read(field)) numbers.push(number);
  }
  const doi = doiOf(record)?.toLowerCase();
  if (doi) numbers.push({ kind: 'DOI', scheme: '', value: doi });
  return numbers.filter(({ value }) => !isPlaceholder(value));
}

/** Each as 13 digits, less that of a set. */
export function isbnsOf(record: MarcRecord): string[] {
  const numbers = dataFields(record, isUnimarc(record) ? '010' : '020').flatMap(isbn);
  return numbers.map(({ value }) => value).filter((value) => !isPlaceholder(value));
}

/** Like "(OCoLC)ocm00012345". OCLC's prefixes and leading zeros come and go. */
export function systemNumberOf(text: string): StandardNumber {
  const [, agency = '', number = ''] = /^(?:\(([^)]*)\))?(.*)$/s.exec(text.trim()) ?? [];
  return { kind: 'system number', scheme: bare(agency), value: bare(number).replace(/^(ocm|ocn|on)?0*(?=\d+$)/, '') };
}

/** OCLC's own records have its number in 001, where other records have it in 035. */
export function oclcNumberIn001(record: MarcRecord): StandardNumber[] {
  const number = controlValue(record, '001')?.trim() ?? '';
  const isOclcs = /^(?:ocm|ocn|on)\d{8,}$/.test(number) || /^ocolc$/i.test(controlValue(record, '003')?.trim() ?? '');
  return isOclcs ? [systemNumberOf(`(OCoLC)${number}`)] : [];
}

/** The 13 digits of an ISBN of either length. */
export function isbn13(text: string): string | undefined {
  const stated = bareIsbn(text);
  if (!stated) return undefined;
  const digits = (stated.length === 10 ? `978${stated}` : stated).slice(0, 12);
  const sum = [...digits].reduce((total, digit, index) => total + Number(digit) * (index % 2 ? 3 : 1), 0);
  return `${digits}${(10 - (sum % 10)) % 10}`;
}

/** What stands in a field that must be filled, like "0000-0000" or "n/a". Unrelated records share it. */
export function isPlaceholder(value: string): boolean {
  return /^(?:0*|9{8,}|\W+|n|n\/?a|none|null|unknown)$/.test(value);
}

function withFormer(field: DataField, read: (text: string) => StandardNumber): StandardNumber[] {
  const former = subfieldValues(field, 'z').map((text) => ({ ...read(text), isFormer: true as const }));
  return [...subfieldValues(field, 'a').map(read), ...former];
}

// The Library of Congress's own rule: no blanks, nothing from a slash on, and six digits after a hyphen.
function lccnOf(text: string): string {
  const [year = '', serial] = text
    .toLowerCase()
    .replace(/\s|\/.*/gs, '')
    .split('-');
  return serial === undefined ? year : year + serial.padStart(6, '0');
}

function bare(text: string): string {
  return text.toLowerCase().replace(/[-\s]/g, '');
}
