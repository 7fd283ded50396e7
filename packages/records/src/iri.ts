import { unescape as percentDecoded } from 'node:querystring';
import type { MatchKeys } from './match-keys.ts';
import type { RecordKey } from './record.ts';

/** A record with its keys, as the catalogue, an outcome or a change in the feed has it. */
export interface KeyedRecord extends RecordKey {
  readonly keys?: MatchKeys | undefined;
}

/**
 * An RDF subject keeps its own IRI. A record that was created under a base has its IRI there, and any other gets one that
 * is the same in every installation.
 */
export function recordIri(source: string, { format, id, keys }: KeyedRecord): string {
  if (format === 'rdf' && !id.startsWith('_:')) return id;
  const [ofSource, ofId] = [encodeURIComponent(source), encodeURIComponent(id)];
  return keys?.base ? `${keys.base}records/${ofSource}/${ofId}` : `urn:accession:record:${ofSource}:${ofId}`;
}

const URN = /^urn:accession:record:([^:]+):([^:]+)$/;
const UNDER_BASE = /^https?:\/\/[^?#]+\/records\/([^/?#]+)\/([^/?#]+)$/;

/** The source and id in an IRI that `recordIri` made up, under any base. */
export function keyOfIri(iri: string): { readonly source: string; readonly id: string } | undefined {
  const [, source, id] = URN.exec(iri) ?? UNDER_BASE.exec(iri) ?? [];
  return source && id ? { source: percentDecoded(source), id: percentDecoded(id) } : undefined;
}
