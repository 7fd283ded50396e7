import type { RecordKey } from './record.ts';

/** An RDF subject keeps its own IRI. Any other record gets one that is the same in every installation. */
export function recordIri(source: string, { format, id }: RecordKey): string {
  if (format === 'rdf' && !id.startsWith('_:')) return id;
  return `urn:accession:record:${encodeURIComponent(source)}:${encodeURIComponent(id)}`;
}
