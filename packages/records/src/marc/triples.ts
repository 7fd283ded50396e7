import type { Triple } from '../rdf/triple.ts';
import { doiOf, titleOf } from './description.ts';
import { type Add, addTexts, MARC_21, UNIMARC } from './index-fields.ts';
import type { MarcRecord } from './marc-record.ts';
import { isUnimarc } from './unimarc.ts';
import { PROPERTY, schema } from './vocabulary.ts';

/** Raise it when a record's triples or its row of CSV change. Stored triples and dumps are then made anew. */
export const MAPPING_VERSION = 3;

/**
 * A record's index for SPARQL. It has no blank nodes, and no triple twice. The record is the subject of every triple:
 * one about an authority would be shared by several records, and would go with the first of them to be deleted.
 */
export function marcTriples(iri: string, record: MarcRecord): Triple[] {
  const subject = `<${iri}>`;
  const triples: Triple[] = [];
  const objectsOf = new Map<string, Set<string>>();
  const add: Add = (predicate, object) => {
    if (object === undefined) return;
    const known = objectsOf.get(predicate);
    if (known?.has(object)) return;
    if (known) known.add(object);
    else objectsOf.set(predicate, new Set<string>().add(object));
    triples.push({ subject, predicate, object });
  };

  const { types, byTag, heading, year, addCoded } = isUnimarc(record) ? UNIMARC : MARC_21;
  const type = types[record.leader.slice(6, 8)] ?? types[record.leader.charAt(6)] ?? 'CreativeWork';
  add(PROPERTY.type, schema(type));
  addTexts(add, PROPERTY.name, [titleOf(record) ?? heading(record)]);
  if (type === 'Thing') return triples;

  addTexts(add, PROPERTY.datePublished, [year(record)]);
  addCoded?.(record, add);
  const doi = doiOf(record);
  if (doi) {
    addTexts(add, PROPERTY.identifier, [doi]);
    add(PROPERTY.sameAs, `<https://doi.org/${doi.split('/').map(encodeURIComponent).join('/')}>`);
  }
  for (const field of record.fields) {
    if ('subfields' in field) byTag.get(field.tag)?.(field, add, record);
  }
  return triples;
}

/** An authority record's heading. */
export function headingOf(record: MarcRecord): string | undefined {
  return (isUnimarc(record) ? UNIMARC : MARC_21).heading(record) || undefined;
}

/** Besides those of `byTag`: the coded data, the DOI, and the titles and headings, which are anywhere in 1XX and 2XX. */
const INDEXED_TAGS = [...MARC_21.byTag.keys(), ...UNIMARC.byTag.keys(), '008', '017', '024', '1XX', '2XX'];

/** Whether a field with this tag can add to a record's triples, in MARC 21 or in UNIMARC. X stands for any character. */
export function isIndexedTag(tag: string): boolean {
  const wanted = [...tag.toUpperCase()];
  return INDEXED_TAGS.some((indexed) =>
    wanted.every((character, at) => character === 'X' || indexed[at] === 'X' || indexed[at] === character),
  );
}
