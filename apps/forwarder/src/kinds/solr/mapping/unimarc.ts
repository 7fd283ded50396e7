import { type DataField, type MarcRecord, marcTriples } from '@accession/records';

/** For each property of schema.org that the catalogue finds in UNIMARC: its tag and subfield in MARC 21. */
const PLACES: Readonly<Record<string, string>> = {
  isbn: '020a',
  issn: '022a',
  creator: '100a',
  name: '245a',
  alternateName: '246a',
  bookEdition: '250a',
  publisher: '260b',
  datePublished: '260c',
  isPartOf: '490a',
  about: '650a',
  genre: '655a',
  contributor: '700a',
  url: '856u',
};

/** What a UNIMARC record says, under the tags where the mappings look for it. */
export function underMarc21Tags(record: MarcRecord): MarcRecord {
  const fields = marcTriples('urn:record', record).flatMap(({ predicate, object }): DataField[] => {
    const place = PLACES[predicate.slice(predicate.lastIndexOf('/') + 1, -1)];
    if (!place || !predicate.startsWith('<http://schema.org/')) return [];
    const value = object.startsWith('"') ? (JSON.parse(object) as string) : object.slice(1, -1);
    return [{ tag: place.slice(0, 3), ind1: ' ', ind2: ' ', subfields: [{ code: place.slice(3), value }] }];
  });
  const languages = record.fields.filter(({ tag }) => tag === '101').map((field) => ({ ...field, tag: '041' }));
  return { leader: record.leader, fields: [...fields, ...languages] };
}
