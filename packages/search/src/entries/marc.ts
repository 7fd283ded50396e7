import { titleKeysOf } from '@accession/decisions';
import {
  controlValue,
  type DataField,
  headingOf,
  isUnimarc,
  kindOf,
  type MarcRecord,
  oclcNumberIn001,
  phrase,
  type StandardNumber,
  standardNumbers,
  subfieldValues,
  titleOf,
} from '@accession/records';
import { numbersIn, termOf, termOfTitle } from '../terms.ts';
import type { Entry } from './entry.ts';

/** Which subfields of a field are searched, and as what. */
interface SearchedSubfields {
  readonly titles?: string;
  readonly others?: string;
  readonly related?: string;
}

type SubfieldsByTag = ReadonlyMap<string, SearchedSubfields>;

/** Without the medium in $h, and links and codes in $u, $w and the digits. */
const TEXT = 'abcdefgijklmnopqrstvxyz';
const TITLE = 'abfgknps';
const NAME = 'abcdgnpqt';

const MARC_21 = subfieldsByTag({
  '130 210 222 240 242 243 246 247 730 740': { titles: TITLE },
  '245': { titles: TITLE, others: 'c' },
  '100 110 111 700 710 711 720 800 810 811': { others: NAME },
  '440 490 830': { others: 'anpv' },
  '505': { others: 'rt' },
  '6XX': { others: TEXT },
  '019': { related: 'a' },
  '020': { related: 'az' },
  '022': { related: 'lyz' },
  '776': { related: 'xz' },
});
const UNIMARC = subfieldsByTag({
  '200': { titles: 'acdehi', others: 'fg' },
  '5XX': { titles: 'aehi' },
  '225': { others: 'aehiv' },
  '6XX': { others: TEXT },
  '7XX': { others: 'abcdfg' },
  '010 011': { related: 'az' },
  '452': { related: 'xy' },
});
const AUTHORITY = subfieldsByTag({ '1XX': { titles: TEXT }, '4XX 7XX': { others: TEXT } });
const UNIMARC_AUTHORITY = subfieldsByTag({ '2XX': { titles: TEXT }, '4XX 7XX': { others: TEXT } });

export function entryOfMarc(record: MarcRecord): Entry {
  const [isAuthority, unimarc] = [kindOf(record) === 'authority', isUnimarc(record)];
  const byTag = isAuthority ? (unimarc ? UNIMARC_AUTHORITY : AUTHORITY) : unimarc ? UNIMARC : MARC_21;
  const numbers = standardNumbers(record);
  const [titles, others, terms]: [string[], string[], string[]] = [[], [], numberTermsOf(record, numbers)];
  for (const field of record.fields) {
    if (!('subfields' in field)) continue;
    const tag = tagOf(field);
    const searched = byTag.get(tag);
    if (searched?.titles) titles.push(...subfieldValues(field, searched.titles));
    if (searched?.others) others.push(...subfieldValues(field, searched.others));
    for (const text of searched?.related ? subfieldValues(field, searched.related) : [])
      terms.push(...numbersIn(text).map((number) => termOf('related', number)));
    if (tag === (unimarc ? '200' : '245')) terms.push(termOfTitle(subfieldValues(field, 'a').join(' ')));
  }
  const titleKeys = titleKeysOf(record, numbers);
  for (const number of titleKeys?.numbers ?? []) terms.push(termOf('sameTitle', number));
  const title = titleKeys?.title ?? titleOf(record) ?? headingOf(record);
  return {
    title,
    byline: isAuthority ? 'authority record' : bylineOf(record, unimarc),
    titleKeys,
    titles,
    others,
    terms,
  };
}

/** An 880 holds another field in its own script, and names that field in $6. */
function tagOf(field: DataField): string {
  return field.tag === '880' ? (subfieldValues(field, '6')[0]?.slice(0, 3) ?? '245') : field.tag;
}

function numberTermsOf(record: MarcRecord, numbers: readonly StandardNumber[]): string[] {
  const own = controlValue(record, '001')?.trim() ?? '';
  const terms = own ? [termOf('id', own)] : [];
  for (const { kind, scheme, value, isFormer } of [...numbers, ...oclcNumberIn001(record)]) {
    const sign = isFormer ? 'related' : 'number';
    terms.push(termOf(sign, value));
    if (kind === 'system number' && scheme) terms.push(termOf(sign, `(${scheme})${value}`));
  }
  return terms;
}

function bylineOf(record: MarcRecord, unimarc: boolean): string | undefined {
  if (kindOf(record) === 'holdings') return 'holdings record';
  const mainEntry = unimarc ? /^7[012]0$/ : /^1(?:00|10|11)$/;
  const main = record.fields.find((field): field is DataField => 'subfields' in field && mainEntry.test(field.tag));
  const year = /^.{7}(\d{4})/.exec(controlValue(record, '008') ?? '')?.[1];
  return [main && phrase(main, 'ab'), year].filter(Boolean).join(' · ') || undefined;
}

function subfieldsByTag(byTags: Readonly<Record<string, SearchedSubfields>>): SubfieldsByTag {
  const tagsIn = (tag: string): string[] =>
    tag.endsWith('XX') ? Array.from({ length: 100 }, (_, at) => String(Number(tag[0]) * 100 + at)) : [tag];
  return new Map(
    Object.entries(byTags).flatMap(([tags, searched]) =>
      tags
        .split(' ')
        .flatMap(tagsIn)
        .map((tag) => [tag, searched] as const),
    ),
  );
}
