import { bareIsbn, phrase } from './description.ts';
import { controlValue, type DataField, dataFields, type MarcRecord, subfieldValues } from './marc-record.ts';
import { codedDataOf } from './unimarc.ts';

/** A schema.org property, and its values as a field gives them. */
type Mapping = readonly [property: string, values: (field: DataField) => (string | undefined)[]];

/** Where MARC 21 or UNIMARC keeps what goes into the index. */
export interface IndexFields {
  /** By leader/06, or by leader/06-07 for text. A `Thing` is no work, and has only a name. */
  readonly types: Readonly<Record<string, string>>;
  readonly byTag: ReadonlyMap<string, Mapping>;
  heading(record: MarcRecord): string | undefined;
  year(record: MarcRecord): string | undefined;
  /** Those that no data field gives. */
  languages(record: MarcRecord): string[];
}

const COMMON_TYPES = {
  am: 'Book',
  ac: 'Collection',
  as: 'Periodical',
  c: 'SheetMusic',
  d: 'SheetMusic',
  e: 'Map',
  f: 'Map',
  g: 'VideoObject',
  i: 'AudioObject',
  j: 'MusicRecording',
  k: 'ImageObject',
};

const things = (kinds: string) => Object.fromEntries([...kinds].map((kind) => [kind, 'Thing']));
const each = (tags: string, mapping: Mapping) => tags.split(' ').map((tag) => [tag, mapping] as const);
const named = (codes: string, separator?: string) => (field: DataField) => [phrase(field, codes, separator)];
const isbn: Mapping = ['isbn', (field) => subfieldValues(field, 'a').map(bareIsbn)];
const issn: Mapping = ['issn', (field) => subfieldValues(field, 'a')];
const language: Mapping = ['inLanguage', (field) => subfieldValues(field, 'a').flatMap(languageCodes)];
const url: Mapping = ['url', (field) => subfieldValues(field, 'u')];

export const MARC_21: IndexFields = {
  types: { ...COMMON_TYPES, aa: 'Chapter', ab: 'Article', t: 'Manuscript', p: 'Collection', ...things('quvwxyz') },
  byTag: new Map<string, Mapping>([
    ['020', isbn],
    ['022', issn],
    ['041', language],
    ['100', ['creator', named('abcq')]],
    ['110', ['creator', named('ab')]],
    ['111', ['creator', named('acdn')]],
    ...each('260 264', ['publisher', (field) => (isPublication(field) ? named('b')(field) : [])]),
    ...each('600 610 611 630 647 648 650 651 653', ['about', (field) => [subjectOf(field)]]),
    ['700', ['contributor', named('abcq')]],
    ['710', ['contributor', named('ab')]],
    ['711', ['contributor', named('acdn')]],
    ['856', url],
  ]),
  heading: (record) => (record.leader[6] === 'z' ? fieldsFrom(record, '1').map(subjectOf)[0] : undefined),
  year: (record) =>
    yearOf(controlValue(record, '008')?.slice(7, 11), fieldsFrom(record, '26').filter(isPublication), 'c'),
  languages: (record) => languageCodes(controlValue(record, '008')?.slice(35, 38) ?? ''),
};

export const UNIMARC: IndexFields = {
  types: { ...COMMON_TYPES, aa: 'Article', b: 'Manuscript', ...things('xyz') },
  byTag: new Map<string, Mapping>([
    ['010', isbn],
    ['011', issn],
    ['101', language],
    ...each('210 214', ['publisher', (field) => (isUnimarcPublication(field) ? eachOf(field, 'c') : [])]),
    ...each('600 601 602 604 605 606 607', ['about', (field) => [unimarcHeading(field)]]),
    ['610', ['about', (field) => eachOf(field, 'a')]],
    // Those with alternative responsibility, in 701, 711 and 721, are co-authors.
    ...each('700 701 720 721', ['creator', (field) => [personOf(field)]]),
    ...each('710 711', ['creator', named('ab', '. ')]),
    ...each('702 722', ['contributor', (field) => [personOf(field)]]),
    ['712', ['contributor', named('ab', '. ')]],
    ['856', url],
  ]),
  heading: (record) =>
    'xyz'.includes(record.leader.charAt(6)) ? fieldsFrom(record, '2').map(unimarcHeading)[0] : undefined,
  year: (record) => {
    const imprints = [...dataFields(record, '210'), ...dataFields(record, '214')].filter(isUnimarcPublication);
    return yearOf(codedDataOf(record).slice(9, 13), imprints, 'd');
  },
  languages: () => [],
};

function fieldsFrom({ fields }: MarcRecord, tagStart: string): DataField[] {
  return fields.filter((field): field is DataField => 'subfields' in field && field.tag.startsWith(tagStart));
}

/** Each subfield as a phrase of its own. */
function eachOf(field: DataField, codes: string): string[] {
  return field.subfields.map((subfield) => phrase({ ...field, subfields: [subfield] }, codes)).filter(Boolean);
}

function subjectOf(field: DataField): string {
  return subdivided(phrase(field, 'abcdqt'), phrase(field, 'vxyz', ' -- '));
}

function personOf(field: DataField): string {
  return eachOf(field, 'abcd').join(', ');
}

function unimarcHeading(field: DataField): string {
  const isPerson = /^[26]00$/.test(field.tag);
  const topic = isPerson ? eachOf(field, 'abcdf').join(', ') : eachOf(field, 'abhit').join('. ');
  return subdivided(topic, phrase(field, 'jxyz', ' -- '));
}

function subdivided(topic: string, subdivisions: string): string {
  return topic && subdivisions ? `${topic} -- ${subdivisions}` : topic;
}

function isPublication({ tag, ind2 }: DataField): boolean {
  return tag === '260' || (tag === '264' && ind2 === '1');
}

function isUnimarcPublication({ tag, ind2 }: DataField): boolean {
  return tag === '210' || ind2 === '0' || ind2 === ' ';
}

function yearOf(coded: string | undefined, [imprint]: readonly DataField[], code: string): string | undefined {
  if (/^[12]\d{3}$/.test(coded ?? '')) return coded;
  return imprint && /(?<!\d)[12]\d{3}(?!\d)/.exec(phrase(imprint, code))?.[0];
}

/** Older records run several codes together, as in "engfre". */
function languageCodes(text: string): string[] {
  return /^(?:[a-z]{3})+$/.test(text) ? (text.match(/.../g) ?? []) : [];
}
