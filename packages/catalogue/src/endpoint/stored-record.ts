/* How a record is packed and named in the graph of texts. */
import { hash } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { keysOfText, type RecordKey } from '@accession/records';
import type { FoundRecord, LookupKey } from '../catalogue.ts';

export const MATCH_IRI = 'urn:accession:match:';

const PIECE_LENGTH = 65_536;
/** Virtuoso cannot sort long text. Names that agree on this many bytes are in order of their hashes. */
const SORTED_BYTES = 300;

export function pack(held: FoundRecord): { version: string; parts: string[] } {
  const packed = deflateRawSync(JSON.stringify(held)).toString('base64url');
  const starts = Array.from({ length: Math.ceil(packed.length / PIECE_LENGTH) }, (_, at) => at * PIECE_LENGTH);
  return { version: shortHash(packed), parts: starts.map((start) => packed.slice(start, start + PIECE_LENGTH)) };
}

export function unpack(packed: string): FoundRecord {
  const held = JSON.parse(inflateRawSync(Buffer.from(packed, 'base64url')).toString());
  return { ...held, keys: held.keys ?? keysOfText(held.format, held.text) };
}

/** ASCII that sorts as source, format and id do, since stores disagree on the order of any other text. */
export function sortable(source: string, { format, id }: RecordKey): string {
  return `${hexOf(source)}-${format}-${hexOf(id)}`;
}

export function hexOf(name: string): string {
  const bytes = Buffer.from(name);
  return bytes.toString('hex', 0, SORTED_BYTES) + (bytes.length > SORTED_BYTES ? shortHash(name) : '');
}

export function subjectOf(key: string): string {
  return `<urn:accession:held:${shortHash(key)}>`;
}

export function keyIri(source: string, by: LookupKey, key: string): string {
  return `<urn:accession:${by}:${shortHash(JSON.stringify([source, key]))}>`;
}

export function keyIrisOf({ source, keys }: FoundRecord): string[] {
  return [
    ...(['match', 'oai'] as const).flatMap((by) => (keys[by] === undefined ? [] : keyIri(source, by, keys[by]))),
    ...(keys.numbers ?? []).map((key) => keyIri(source, 'number', key)),
  ];
}

function shortHash(text: string): string {
  return hash('sha256', text).slice(0, 32);
}
