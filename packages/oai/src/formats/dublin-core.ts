import {
  describe,
  isBlank,
  type MatchKeys,
  type MetadataRecord,
  recordIri,
  termText,
  triplesOf,
} from '@accession/records';
import { element, schemaAttributes, textElement } from '../xml.ts';
import { OAI_DC } from './formats.ts';

const ATTRIBUTES = {
  'xmlns:oai_dc': OAI_DC.namespace,
  'xmlns:dc': 'http://purl.org/dc/elements/1.1/',
  ...schemaAttributes(OAI_DC.namespace, OAI_DC.schema),
};

const VOCABULARIES = new RegExp(
  `^<https?://(?:${[
    'purl.org/dc/elements/1.1/',
    'purl.org/dc/terms/',
    'purl.org/ontology/bibo/',
    'schema.org/',
    'id.loc.gov/ontologies/bibframe/',
    'xmlns.com/foaf/0.1/',
    'www.loc.gov/mads/rdf/v1#',
    'www.w3.org/2004/02/skos/core#',
    'www.w3.org/2000/01/rdf-schema#',
    'www.w3.org/1999/02/22-rdf-syntax-ns#',
  ]
    .join('|')
    .replaceAll('.', '\\.')})(\\w+)>$`,
);

/** Each element takes the property of its own name, and these, in any of the vocabularies. */
const ELEMENTS: Readonly<Record<string, readonly string[]>> = {
  title: ['name', 'prefLabel', 'authoritativeLabel', 'label', 'alternative', 'alternateName'],
  creator: ['author', 'maker'],
  subject: ['about', 'keywords'],
  description: ['abstract', 'summary', 'tableOfContents', 'definition', 'comment'],
  publisher: [],
  contributor: ['editor', 'translator', 'illustrator', 'contribution'],
  date: ['datePublished', 'issued', 'created', 'dateCreated', 'originDate'],
  type: [],
  format: ['encodingFormat', 'extent', 'medium'],
  identifier: ['url', 'isbn', 'isbn10', 'isbn13', 'issn', 'doi', 'identifiedBy', 'electronicLocator'],
  source: ['isBasedOn'],
  language: ['inLanguage'],
  relation: ['isPartOf', 'hasPart', 'isVersionOf', 'references', 'instanceOf'],
  coverage: ['spatial', 'temporal', 'spatialCoverage', 'temporalCoverage'],
  rights: ['license', 'accessRights'],
};

/** The properties that may hold a node's label, the best first. */
const LABELS = ['name', 'mainTitle', 'title', 'prefLabel', 'authoritativeLabel', 'label', 'value', 'agent'];
/** These elements take IRIs. The others get an IRI only where there is no text. */
const TAKE_ADDRESSES = ['identifier', 'relation', 'rights', 'source'];

/** Dublin Core is made from the record's triples, so MARC 21, UNIMARC and RDF say here what they say in the dumps. */
export function dublinCoreOf(
  source: string,
  record: MetadataRecord & { readonly keys?: MatchKeys | undefined },
): string {
  const triples = triplesOf(source, record);
  const values = new Map<string, string[]>();
  for (const { subject, predicate, object } of triples) {
    const key = `${subject} ${nameOf(predicate)}`;
    if (!values.get(key)?.push(object)) values.set(key, [object]);
  }
  const objects = (subject: string | undefined, names: readonly string[]): string[] =>
    names.flatMap((name) => values.get(`${subject} ${name}`) ?? []);
  const labelOf = (term: string, depth = 2): string | undefined =>
    isLiteral(term) || depth === 0
      ? term
      : objects(term, LABELS)
          .map((one) => labelOf(one, depth - 1))
          .find(Boolean);

  const { doi } = describe(record);
  const addresses = [
    ...(record.format === 'rdf' && !isBlank(record.id) ? [`<${record.id}>`] : []),
    ...(record.keys?.base ? [`<${recordIri(source, record)}>`] : []),
    ...(doi ? [`<https://doi.org/${doi.split('/').map(encodeURIComponent).join('/')}>`] : []),
  ];
  const lines = Object.entries(ELEMENTS).flatMap(([name, others]) => {
    const found = objects(triples[0]?.subject, [name, ...others]).map((term) => labelOf(term) ?? term);
    const terms = [...(name === 'identifier' ? addresses : []), ...found].filter((term) => !isBlank(term));
    const wanted = TAKE_ADDRESSES.includes(name) || !terms.some(isLiteral) ? terms : terms.filter(isLiteral);
    return wanted.map((term) => lineOf(name, term));
  });
  return element('oai_dc:dc', `\n${[...new Set(lines)].join('')}`, ATTRIBUTES);
}

function lineOf(name: string, term: string): string {
  const text = (name === 'type' && nameOf(term)) || termText(term);
  const language = /"@([a-z]{1,8}(?:-[a-z\d]{1,8})*)(?:--\w+)?$/i.exec(term.slice(term.lastIndexOf('"')))?.[1];
  return `${textElement(`dc:${name}`, text, { 'xml:lang': language })}\n`;
}

function nameOf(term: string): string | undefined {
  return VOCABULARIES.exec(term)?.[1];
}

function isLiteral(term: string): boolean {
  return term.startsWith('"');
}
