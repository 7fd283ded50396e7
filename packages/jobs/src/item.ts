import type { Message } from '@accession/queue';
import type { MetadataRecord, Note, Original, RecordKey, Syntax } from '@accession/records';
import type { Job } from './model/job.ts';
import type { Position } from './model/outcome.ts';

/** One record of a delivery, on its way from the extractor to the importer. */
export type Item = { readonly sequence: number; readonly position: Position } & (
  | { readonly kind: 'record'; readonly record: MetadataRecord; readonly notes: readonly Note[] }
  /** The extractor knows already that it will not be loaded. It travels all the same: only the importer writes outcomes. */
  | {
      readonly kind: 'rejected' | 'skipped';
      readonly reason: string;
      readonly key?: RecordKey;
      readonly original?: Original;
    }
);

const NEWLINE = 0x0a;

/**
 * A record's body is Melinda's `{"data": …}`, with our own facts beside it. A rejected record's bytes follow that
 * JSON as they are, after a line feed: in base64 the largest would not fit in a broker's message.
 */
export function encodeItem(item: Item): Uint8Array {
  if (item.kind === 'record') {
    const { record, ...facts } = item;
    const key: RecordKey = { format: record.format, id: record.id };
    return Buffer.from(JSON.stringify({ data: record.data, accession: { ...facts, key } }));
  }
  const { original, ...facts } = item;
  const json = JSON.stringify({ accession: { ...facts, syntax: original?.syntax } });
  return original ? Buffer.concat([Buffer.from(`${json}\n`), original.bytes]) : Buffer.from(json);
}

export function decodeItem(body: Uint8Array): Item {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  const newline = bytes.indexOf(NEWLINE);
  const { data, accession } = JSON.parse(bytes.toString('utf8', 0, newline < 0 ? undefined : newline));
  if (accession.kind === 'record') {
    const { key, ...facts } = accession;
    return { ...facts, record: { ...key, data } };
  }
  const { syntax, ...facts } = accession;
  return syntax ? { ...facts, original: { syntax: syntax as Syntax, bytes: bytes.subarray(newline + 1) } } : facts;
}

/** Wraps an encoded item for its job's queue. */
export function itemMessage(job: Job, sequence: number, body: Uint8Array): Message {
  const headers = { correlationId: job.id, operation: job.operation, recordMetadata: { blobSequence: sequence } };
  return { id: `${job.id}:${sequence}`, headers, body };
}
