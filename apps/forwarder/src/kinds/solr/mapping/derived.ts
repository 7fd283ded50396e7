/* What both mappings work out from a record, where copying subfields is not enough. */
import {
  bareIsbn,
  controlValue,
  type DataField,
  languageCodes,
  type MarcRecord,
  phrase,
  subfieldValues,
  tagOfMarcCode,
} from '@accession/records';
import { distinct, LETTERS, phrases, type RecordView, termsIn, verbatim } from './record-view.ts';

const LANGUAGE_NAMES = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
const NO_LANGUAGE = new Set(['und', 'zxx']);
const nameOfCode = new Map<string, string | undefined>();

const statedLanguages = verbatim('041adj');
const statedIsbns = verbatim('020a 773z');
const authors = phrases('100abcd 110ab 111ab 700abcd 710ab 711ab');

/** The words of the data fields from 100 to 899. */
export function searchableText({ fields }: MarcRecord): string[] {
  const texts: string[] = [];
  for (const field of fields) {
    if (!('subfields' in field) || field.tag < '100' || field.tag >= '900') continue;
    const text = subfieldValues(field, LETTERS).join(' ');
    if (text) texts.push(text);
  }
  return texts;
}

/** The names of the record's languages, in English. */
export function languages(record: RecordView): string[] {
  const coded = [controlValue(record.marc, '008')?.slice(35, 38) ?? '', ...statedLanguages(record)];
  return distinct(coded.flatMap(languageCodes).map(languageName));
}

function languageName(code: string): string | undefined {
  if (!nameOfCode.has(code)) {
    nameOfCode.set(code, NO_LANGUAGE.has(code) ? undefined : LANGUAGE_NAMES.of(tagOfMarcCode(code)));
  }
  return nameOfCode.get(code);
}

export function isbns(record: RecordView): string[] {
  return distinct(statedIsbns(record).map(bareIsbn));
}

/** A subfield of the statements of publication: $a is the place, and $b the publisher. */
export function imprint(record: RecordView, code: string): string[] {
  return distinct(imprintsOf(record).flatMap((field) => termsIn(field, code)));
}

/** The years of the imprint, or else the year in 008. */
export function years(record: RecordView): string[] {
  const yearIn = (text = ''): string | undefined => /(?<!\d)[12]\d{3}(?!\d)/.exec(text)?.[0];
  const stated = distinct(imprint(record, 'c').map(yearIn));
  return stated.length > 0 ? stated : distinct([yearIn(controlValue(record.marc, '008')?.slice(7, 11))]);
}

function imprintsOf(record: RecordView): DataField[] {
  return [...record.fields('260'), ...record.fields('264').filter(({ ind2 }) => ind2 === '1')];
}

/** The second indicator of 245 counts the characters of the article, and a diacritic is one of them. */
export function sortableTitle(record: RecordView): string | undefined {
  const [field] = record.fields('245');
  if (!field) return undefined;
  const title = phrase(field, 'abknp').normalize('NFD');
  return sortable(title.slice(Number(field.ind2) || 0)) ?? sortable(title);
}

export function sortableAuthor(record: RecordView): string | undefined {
  return sortable(authors(record)[0] ?? '');
}

/** Solr sorts such a field by code points, which would put "Émile" after "Zola". */
function sortable(text: string): string | undefined {
  const plain = text.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
  return (
    plain
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
      .trim()
      .normalize() || undefined
  );
}

/** The addresses in 856, of the resource itself or of things that are related to it. */
export function links(record: RecordView, which: 'resource' | 'related'): string[] {
  const fields = record.fields('856').filter(({ ind2 }) => (ind2 === '2') === (which === 'related'));
  return distinct(fields.flatMap((field) => subfieldValues(field, 'u')));
}
