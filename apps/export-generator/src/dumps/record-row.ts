import { describe, describeTriples, isBlank, type MetadataRecord, type Triple, termText } from '@accession/records';

const schema = (name: string): string[] => [`<http://schema.org/${name}>`, `<https://schema.org/${name}>`];
const dublinCore = (name: string): string[] => [
  `<http://purl.org/dc/terms/${name}>`,
  `<http://purl.org/dc/elements/1.1/${name}>`,
];
const bibo = (name: string): string => `<http://purl.org/ontology/bibo/${name}>`;

/** The columns that are filled from a record's triples, and the properties that fill each. */
const PROPERTIES = {
  creators: [...schema('creator'), ...schema('author'), ...dublinCore('creator')],
  contributors: [...schema('contributor'), ...dublinCore('contributor')],
  publisher: [...schema('publisher'), ...dublinCore('publisher')],
  date: [...schema('datePublished'), ...dublinCore('issued'), ...dublinCore('date')],
  language: [...schema('inLanguage'), ...dublinCore('language')],
  subjects: [...schema('about'), ...dublinCore('subject')],
  isbn: [...schema('isbn'), bibo('isbn'), bibo('isbn10'), bibo('isbn13')],
  issn: [...schema('issn'), bibo('issn')],
  links: schema('url'),
  type: ['<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>'],
};

const COLUMN_OF = new Map(Object.values(PROPERTIES).flatMap((all, column) => all.map((one) => [one, column] as const)));

export const RECORD_COLUMNS = ['source', 'format', 'id', 'title', ...Object.keys(PROPERTIES), 'doi'];

/** A record's cells, in the order of `RECORD_COLUMNS`. */
export function recordRow(source: string, record: MetadataRecord, triples: readonly Triple[]): string[] {
  const cells = Object.keys(PROPERTIES).map(() => '');
  for (const { subject, predicate, object } of triples) {
    const column = COLUMN_OF.get(predicate);
    if (column === undefined || subject !== triples[0]?.subject || isBlank(object)) continue;
    // MARC has its names in schema.org terms, and their URIs in Dublin Core.
    if (record.format === 'marc' && predicate.startsWith('<http://purl.org/dc/')) continue;
    cells[column] = cells[column] ? `${cells[column]} | ${termText(object)}` : termText(object);
  }
  const { title = '', doi = '' } = record.format === 'rdf' ? describeTriples(record.id, triples) : describe(record);
  return [source, record.format, record.id, title, ...cells, doi];
}
