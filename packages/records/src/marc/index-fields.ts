import { bareIsbn, phrase, titleIn, unimarcTitleIn } from './description.ts';
import { languageCodes, tagOfIsoCode, tagOfMarcCode } from './languages.ts';
import { authorityIri, linkIri } from './links.ts';
import { controlValue, type DataField, dataFields, type MarcRecord, subfieldValues } from './marc-record.ts';
import { codedDataOf } from './unimarc.ts';
import { PROPERTY } from './vocabulary.ts';

/** Says something of the record. The object is a term of N-Triples. */
export type Add = (predicate: string, object: string | undefined) => void;

type Mapping = (field: DataField, add: Add, record: MarcRecord) => void;
type Texts = readonly (string | undefined)[];

/** Where MARC 21 or UNIMARC keeps what goes into the index. */
export interface IndexFields {
  /** By leader/06, or by leader/06-07 for text. A `Thing` is no work, and has only a name. */
  readonly types: Readonly<Record<string, string>>;
  readonly byTag: ReadonlyMap<string, Mapping>;
  heading(record: MarcRecord): string | undefined;
  year(record: MarcRecord): string | undefined;
  /** Adds what no data field gives. */
  addCoded?(record: MarcRecord, add: Add): void;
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

/** What a link's label calls things about the resource. Many such links lack the indicator that says so. */
const ABOUT_THE_RESOURCE =
  /^(?:table of contents|(?:book )?cover(?: image| art)?$|publisher(?:'s)? description|contributor biographical|sample text|book review|inhaltsverzeichnis|inhaltstext|klappentext)/i;

const things = (kinds: string) => Object.fromEntries([...kinds].map((kind) => [kind, 'Thing']));
const each = (tags: string, mapping: Mapping) => tags.split(' ').map((tag) => [tag, mapping] as const);
const named = (codes: string, separator?: string) => (field: DataField) => [phrase(field, codes, separator)];

function texts(predicate: string, valuesOf: (field: DataField) => Texts): Mapping {
  return (field, add) => addTexts(add, predicate, valuesOf(field));
}

function uris(predicate: string, codes = '01'): Mapping {
  return (field, add) => {
    for (const identifier of subfieldValues(field, codes)) add(predicate, authorityIri(identifier));
  };
}

function both(first: Mapping, second: Mapping): Mapping {
  return (field, add, record) => {
    first(field, add, record);
    second(field, add, record);
  };
}

/** With a title in $t, the heading's identifier is that of a work, and not of its author. */
function agent(role: 'creator' | 'contributor', valuesOf: (field: DataField) => Texts, codes = '01'): Mapping {
  const [ofAgent, ofWork] = [uris(PROPERTY[`${role}Uri`], codes), uris(PROPERTY.relatedUri, codes)];
  return both(texts(PROPERTY[role], valuesOf), (field, add, record) =>
    (field.subfields.some(({ code }) => code === 't') ? ofWork : ofAgent)(field, add, record),
  );
}

/** A series or a host item. The subfields with these codes say where in it the record's item is. */
function partOf(titleOf: (field: DataField) => string, codes: string): Mapping {
  return (field, add) => {
    const title = titleOf(field);
    const place = title && phrase(field, codes, ', ');
    addTexts(add, PROPERTY.isPartOf, [title]);
    if (place) addTexts(add, PROPERTY.citation, [`${title}, ${place}`]);
  };
}

/** What is no absolute link is kept as text. */
function links(relatedIndicators: string, labelCode: string): Mapping {
  return (field, add) => {
    const isRelated = relatedIndicators.includes(field.ind2) || ABOUT_THE_RESOURCE.test(phrase(field, labelCode));
    for (const link of subfieldValues(field, 'u')) {
      add(isRelated ? PROPERTY.seeAlso : PROPERTY.url, linkIri(link) ?? literal(link));
    }
  };
}

const isbn = texts(PROPERTY.isbn, (field) => subfieldValues(field, 'a').map(bareIsbn));
const issn = texts(PROPERTY.issn, (field) => subfieldValues(field, 'a'));
const summary = texts(PROPERTY.description, (field) => [subfieldValues(field, 'ab').join(' ')]);
// Its full stop is mostly that of "ed.", and stays.
const edition = texts(PROPERTY.bookEdition, (field) => [subfieldValues(field, 'a')[0]?.replace(/ ?[/=,;:]$/, '')]);

/** Second indicator 7 says that the codes are from another list, which is ISO 639 or BCP 47 itself. */
const language: Mapping = (field, add) => {
  for (const text of subfieldValues(field, 'a')) {
    if (field.ind2 !== '7') addLanguages(add, text);
    else if (/^[a-z]{2,3}(?:-[A-Za-z\d]{2,8})*$/.test(text)) add(PROPERTY.inLanguage, literal(tagOfIsoCode(text)));
  }
};

export const MARC_21: IndexFields = {
  types: { ...COMMON_TYPES, aa: 'Chapter', ab: 'Article', t: 'Manuscript', p: 'Collection', ...things('quvwxyz') },
  byTag: new Map<string, Mapping>([
    ['020', isbn],
    ['022', issn],
    ['041', language],
    ['082', uris(PROPERTY.subjectUri)],
    ['100', agent('creator', named('abcq'))],
    ['110', agent('creator', named('ab'))],
    ['111', agent('creator', named('acdn'))],
    ...each('130 240', uris(PROPERTY.workUri)),
    ['246', texts(PROPERTY.alternateName, named('abnp'))],
    ['250', edition],
    ...each(
      '260 264',
      texts(PROPERTY.publisher, (field) => (isPublication(field) ? eachOf(field, 'b') : [])),
    ),
    [
      '440',
      both(
        partOf((field) => phrase(field, 'anp'), 'v'),
        uris(PROPERTY.seriesUri),
      ),
    ],
    ['490', seriesStatement],
    ['520', summary],
    ...each(
      '600 610 611 630 647 648 650 651 653',
      both(
        texts(PROPERTY.about, (field) => [subjectOf(field)]),
        uris(PROPERTY.subjectUri),
      ),
    ),
    ['655', both(texts(PROPERTY.genre, named('a')), uris(PROPERTY.genreUri))],
    ['700', agent('contributor', named('abcq'))],
    ['710', agent('contributor', named('ab'))],
    ['711', agent('contributor', named('acdn'))],
    ...each('730 758', uris(PROPERTY.relatedUri)),
    [
      '773',
      both(
        partOf((field) => phrase(field, 't') || phrase(field, 'as'), 'g'),
        uris(PROPERTY.seriesUri),
      ),
    ],
    ...each(
      '800 810 811',
      both(
        texts(PROPERTY.isPartOf, (field) => [seriesOfAuthor(field)]),
        uris(PROPERTY.seriesUri),
      ),
    ),
    ['830', both(texts(PROPERTY.isPartOf, named('anp')), uris(PROPERTY.seriesUri))],
    ['856', links('2', '3')],
    [
      '880',
      texts(PROPERTY.alternateName, (field) => (isTitleInOtherScript(field) ? [titleIn(undirected(field))] : [])),
    ],
  ]),
  heading: (record) => (record.leader[6] === 'z' ? fieldsFrom(record, '1').map(authorityHeading)[0] : undefined),
  year: (record) =>
    yearOf(controlValue(record, '008')?.slice(7, 11), () => fieldsFrom(record, '26').filter(isPublication), 'c'),
  addCoded: (record, add) => addLanguages(add, controlValue(record, '008')?.slice(35, 38) ?? ''),
};

/** UNIMARC has the authority record's identifier in $3, and that of the thing itself in $R. */
const UNIMARC_URIS = '3R';

export const UNIMARC: IndexFields = {
  types: { ...COMMON_TYPES, aa: 'Article', b: 'Manuscript', ...things('xyz') },
  byTag: new Map<string, Mapping>([
    ['010', isbn],
    ['011', issn],
    ['101', language],
    ['200', otherUnimarcTitles],
    ['205', edition],
    ...each(
      '210 214',
      texts(PROPERTY.publisher, (field) => (isUnimarcPublication(field) ? eachOf(field, 'c') : [])),
    ),
    ['225', partOf((field) => eachOf(field, 'ahi').join('. '), 'v')],
    ['330', summary],
    ...each('410 461 463', partOf(linkedTitle, 'v')),
    ['500', uris(PROPERTY.workUri, UNIMARC_URIS)],
    ...each(
      '510 517',
      texts(PROPERTY.alternateName, (field) => [unimarcTitleIn(field)]),
    ),
    ...each(
      '600 601 602 604 605 606 607',
      both(
        texts(PROPERTY.about, (field) => [unimarcHeading(field)]),
        uris(PROPERTY.subjectUri, UNIMARC_URIS),
      ),
    ),
    ['608', both(texts(PROPERTY.genre, named('a')), uris(PROPERTY.genreUri, UNIMARC_URIS))],
    ['610', texts(PROPERTY.about, (field) => eachOf(field, 'a'))],
    // Those with alternative responsibility, in 701, 711 and 721, are co-authors.
    ...each(
      '700 701 720 721',
      agent('creator', (field) => [personOf(field)], UNIMARC_URIS),
    ),
    ...each('710 711', agent('creator', named('ab', '. '), UNIMARC_URIS)),
    ...each(
      '702 722',
      agent('contributor', (field) => [personOf(field)], UNIMARC_URIS),
    ),
    ['712', agent('contributor', named('ab', '. '), UNIMARC_URIS)],
    ['856', links('12', '2')],
  ]),
  heading: (record) =>
    'xyz'.includes(record.leader.charAt(6)) ? fieldsFrom(record, '2').map(unimarcHeading)[0] : undefined,
  year: (record) => {
    const imprints = () => [...dataFields(record, '210'), ...dataFields(record, '214')].filter(isUnimarcPublication);
    return yearOf(codedDataOf(record).slice(9, 13), imprints, 'd');
  },
};

export function addTexts(add: Add, predicate: string, values: Texts): void {
  for (const value of values) if (value) add(predicate, literal(value));
}

// For the characters that a record can hold, JSON's escapes are those of N-Triples.
function literal(text: string): string {
  return JSON.stringify(text);
}

function addLanguages(add: Add, text: string): void {
  for (const code of languageCodes(text)) {
    add(PROPERTY.inLanguage, literal(tagOfMarcCode(code)));
    add(PROPERTY.languageUri, `<http://id.loc.gov/vocabulary/languages/${code}>`);
  }
}

/** Each $a is a series of its own, such as a subseries or a parallel title, and a $v belongs to the one before it. */
function seriesStatement(field: DataField, add: Add): void {
  let title = '';
  for (const subfield of field.subfields) {
    const text = phrase({ ...field, subfields: [subfield] }, 'av');
    if (subfield.code === 'a') title = text;
    if (!title || !text) continue;
    if (subfield.code === 'a') add(PROPERTY.isPartOf, literal(title));
    else add(PROPERTY.citation, literal(`${title}, ${text}`));
  }
}

/** Such a series is often called only "Report" or "Works", so its author is part of its name. */
function seriesOfAuthor(field: DataField): string {
  return phrase(field, 'abcdqtnp');
}

function isTitleInOtherScript(field: DataField): boolean {
  return /^(?:130|24[056])/.test(subfieldValues(field, '6')[0] ?? '');
}

/** Text that runs from right to left has direction marks at its ends, which would hide the punctuation there. */
function undirected(field: DataField): DataField {
  const subfields = field.subfields.map(({ code, value }) => ({
    code,
    value: value.replace(/[\u200e\u200f\u202a-\u202e]/g, ''),
  }));
  return { ...field, subfields };
}

/** UNIMARC repeats 200 for another script, and has parallel titles in its $d. */
function otherUnimarcTitles(field: DataField, add: Add, record: MarcRecord): void {
  const inOtherScript = field === dataFields(record, '200')[0] ? undefined : unimarcTitleIn(undirected(field));
  const parallel = eachOf(field, 'd').map((title) => title.replace(/^= */, ''));
  addTexts(add, PROPERTY.alternateName, [inOtherScript, ...parallel]);
}

/** A linking field has the title in $t, or embeds the other record's 200 after a $1. */
function linkedTitle(field: DataField): string {
  const start = field.subfields.findIndex(({ code, value }) => code === '1' && value.startsWith('200'));
  if (start < 0) return eachOf(field, 't')[0] ?? '';
  return eachOf({ ...field, subfields: field.subfields.slice(start) }, 'a')[0] ?? '';
}

/** With the parts that tell one meeting, or one work, from another. */
function authorityHeading(field: DataField): string {
  return subdivided(phrase(field, 'abcdfgklmnopqrst'), phrase(field, 'vxyz', ' -- '));
}

function fieldsFrom({ fields }: MarcRecord, tagStart: string): DataField[] {
  return fields.filter((field): field is DataField => 'subfields' in field && field.tag.startsWith(tagStart));
}

/** Each subfield as a phrase of its own. */
function eachOf(field: DataField, codes: string): string[] {
  const wanted = field.subfields.filter(({ code }) => codes.includes(code));
  return wanted.map((subfield) => phrase({ ...field, subfields: [subfield] }, codes)).filter(Boolean);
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

function yearOf(coded: string | undefined, imprints: () => readonly DataField[], code: string): string | undefined {
  if (/^[12]\d{3}$/.test(coded ?? '')) return coded;
  const [imprint] = imprints();
  return imprint && /(?<!\d)[12]\d{3}(?!\d)/.exec(phrase(imprint, code))?.[0];
}
