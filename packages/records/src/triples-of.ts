import { type KeyedRecord, recordIri } from './iri.ts';
import { marcTriples } from './marc/triples.ts';
import { rdfTriples } from './rdf/rdf-record.ts';
import type { Triple } from './rdf/triple.ts';
import type { MetadataRecord } from './record.ts';

/** What a record says in RDF: its own triples, or for MARC those in schema.org terms, about the IRI that its keys give. */
export function triplesOf(source: string, record: MetadataRecord & KeyedRecord): Triple[] {
  if (record.format === 'rdf') return rdfTriples(source, record.id, record.data);
  return marcTriples(recordIri(source, record), record.data);
}
