import type { Triple } from '../rdf/triple.ts';
import { bareIsbn, doiOf, phrase, titleOf } from './description.ts';
import { controlValue, type DataField, type MarcRecord, subfieldValues } from './marc-record.ts';

const RDF_TYPE = '<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>';
const term = (name: string): string => `<http://schema.org/${name}>`;

/** By leader/06, or by leader/06-07 for text. */
const TYPES: Readonly<Record<string, string>> = {
  am: 'Book',
  aa: 'Chapter',
  ab: 'Article',
  as: 'Periodical',
  ac: 'Collection',
  t: 'Manuscript',
  c: 'SheetMusic',
  d: 'SheetMusic',
  e: 'Map',
  f: 'Map',
  g: 'VideoObject',
  i: 'AudioObject',
  j: 'MusicRecording',
  k: 'ImageObject',
  p: 'Collection',
  // Classification, community, holdings and authority records describe no work.
  ...Object.fromEntries([...'quvwxyz'].map((kind) => [kind, 'Thing'])),
};

/** A property, and its objects as a field gives them. */
type Mapping = readonly [predicate: string, objects: (field: DataField) => string[]];

const named = (codes: string) => (field: DataField) => literals([phrase(field, codes)]);
const subject: Mapping = [term('about'), (field) => literals([subjectOf(field)])];
const publisher: Mapping = [term('publisher'), (field) => (isPublication(field) ? named('b')(field) : [])];

const MAPPINGS = new Map<string, Mapping>([
  ['020', [term('isbn'), (field) => literals(subfieldValues(field, 'a').map(bareIsbn))]],
  ['022', [term('issn'), (field) => literals(subfieldValues(field, 'a'))]],
  ['041', [term('inLanguage'), (field) => literals(subfieldValues(field, 'a').flatMap(languageCodes))]],
  ['100', [term('creator'), named('abcq')]],
  ['110', [term('creator'), named('ab')]],
  ['111', [term('creator'), named('acdn')]],
  ['260', publisher],
  ['264', publisher],
  ...['600', '610', '611', '630', '647', '648', '650', '651', '653'].map((tag) => [tag, subject] as const),
  ['700', [term('contributor'), named('abcq')]],
  ['710', [term('contributor'), named('ab')]],
  ['711', [term('contributor'), named('acdn')]],
  ['856', [term('url'), (field) => subfieldValues(field, 'u').flatMap(links)]],
]);

/** A record's index for SPARQL, in schema.org terms. It has no blank nodes, and no triple twice. */
export function marcTriples(iri: string, record: MarcRecord): Triple[] {
  const subject = `<${iri}>`;
  const triples: Triple[] = [];
  const objectsOf = new Map<string, Set<string>>();
  const add = (predicate: string, objects: readonly string[]): void => {
    const known = objectsOf.get(predicate) ?? new Set();
    objectsOf.set(predicate, known);
    for (const object of objects) {
      if (!known.has(object)) triples.push({ subject, predicate, object });
      known.add(object);
    }
  };

  const type = TYPES[record.leader.slice(6, 8)] ?? TYPES[record.leader.charAt(6)] ?? 'CreativeWork';
  add(RDF_TYPE, [term(type)]);
  add(term('name'), literals([titleOf(record) ?? headingOf(record)]));
  if (type === 'Thing') return triples;

  const fixed = controlValue(record, '008') ?? '';
  add(term('datePublished'), literals([yearOf(record, fixed)]));
  add(term('inLanguage'), literals(languageCodes(fixed.slice(35, 38))));
  const doi = doiOf(record);
  if (doi) {
    add(term('identifier'), literals([doi]));
    add(term('sameAs'), [`<https://doi.org/${doi.split('/').map(encodeURIComponent).join('/')}>`]);
  }
  for (const field of record.fields) {
    const mapping = MAPPINGS.get(field.tag);
    if (mapping && 'subfields' in field) add(mapping[0], mapping[1](field));
  }
  return triples;
}

function headingOf({ leader, fields }: MarcRecord): string | undefined {
  const heading = leader[6] === 'z' ? fields.find(({ tag }) => tag.startsWith('1')) : undefined;
  return heading && 'subfields' in heading ? subjectOf(heading) : undefined;
}

function subjectOf(field: DataField): string {
  const [topic, subdivisions] = [phrase(field, 'abcdqt'), phrase(field, 'vxyz', ' -- ')];
  return topic && subdivisions ? `${topic} -- ${subdivisions}` : topic;
}

function isPublication({ tag, ind2 }: DataField): boolean {
  return tag === '260' || (tag === '264' && ind2 === '1');
}

function yearOf({ fields }: MarcRecord, fixed: string): string | undefined {
  const coded = fixed.slice(7, 11);
  if (/^[12]\d{3}$/.test(coded)) return coded;
  const imprint = fields.find((field): field is DataField => 'subfields' in field && isPublication(field));
  return imprint && /(?<!\d)[12]\d{3}(?!\d)/.exec(phrase(imprint, 'c'))?.[0];
}

/** Older records run several codes together, as in "engfre". */
function languageCodes(text: string): string[] {
  return /^(?:[a-z]{3})+$/.test(text) ? (text.match(/.../g) ?? []) : [];
}

function literals(values: readonly (string | undefined)[]): string[] {
  // For the characters that a record can hold, JSON's escapes are those of N-Triples.
  return values.filter(Boolean).map((value) => JSON.stringify(value));
}

const LINK = /^((?:https?|ftp):\/\/(?:[\w.~:-]+@)?[\w.-]+(?::\d*)?(?=[/?#]|$)|urn:|mailto:)([^#]*)(?:#(.*))?$/is;
const NOT_IN_IRI = /[^\w.~:/?@!$&'()*+,;=%-]|%(?![\da-f]{2})/giu;

/** The link as an IRI. What is no absolute link is kept as text. */
function links(text: string): string[] {
  const [, start, rest = '', fragment] = LINK.exec(text) ?? [];
  if (start === undefined) return literals([text]);
  const escaped = (part: string): string => part.replace(NOT_IN_IRI, encodeURIComponent);
  return [`<${start}${escaped(rest)}${fragment === undefined ? '' : `#${escaped(fragment)}`}>`];
}
