import { unescape as percentDecoded } from 'node:querystring';
import type { RecordKey } from './record.ts';

/** An RDF subject keeps its own IRI. Any other record gets one that is the same in every installation. */
export function recordIri(source: string, { format, id }: RecordKey): string {
  if (format === 'rdf' && !id.startsWith('_:')) return id;
  return `urn:accession:record:${encodeURIComponent(source)}:${encodeURIComponent(id)}`;
}

/** The source and id in an IRI that `recordIri` made up. */
export function keyOfIri(iri: string): { readonly source: string; readonly id: string } | undefined {
  const [, source, id] = /^urn:accession:record:([^:]+):([^:]+)$/.exec(iri) ?? [];
  return source && id ? { source: percentDecoded(source), id: percentDecoded(id) } : undefined;
}
