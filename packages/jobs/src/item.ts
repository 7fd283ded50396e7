import type { Message } from '@accession/queue';
import { type Note, type Original, type PackedRecord, type RecordKey, recordText, unpack } from '@accession/records';
import type { Job } from './model/job.ts';
import type { Position } from './model/outcome.ts';

/** One record of a delivery, on its way from the extractor to the importer. */
export type Item = { readonly sequence: number; readonly position: Position } & (
  | { readonly kind: 'record'; readonly record: PackedRecord; readonly notes: readonly Note[] }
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
 * A line of JSON, and after it the record's text or a rejected record's bytes, as they are. Inside the JSON they
 * would take several times the room and the time, and the largest would not fit in a broker's message.
 */
export function encodeItem(item: Item): Uint8Array {
  if (item.kind === 'record') {
    const accession = { ...item, record: { ...item.record, text: undefined } };
    return Buffer.from(`${JSON.stringify({ accession })}\n${item.record.text}`);
  }
  const { original } = item;
  const json = JSON.stringify({ accession: { ...item, original: original && { syntax: original.syntax } } });
  return original ? Buffer.concat([Buffer.from(`${json}\n`), original.bytes]) : Buffer.from(json);
}

/** The encoded item with its record as Melinda's `{"data": …}`, for a queue that other programs can read. */
export function inMelindaShape(body: Uint8Array): Uint8Array {
  const item = decodeItem(body);
  if (item.kind !== 'record') return body;
  const accession = { ...item, record: { ...item.record, text: undefined } };
  return Buffer.from(JSON.stringify({ data: unpack(item.record).data, accession }));
}

/** Reads either shape. */
export function decodeItem(body: Uint8Array): Item {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  const newline = bytes.indexOf(NEWLINE);
  const { data, accession: item } = JSON.parse(bytes.toString('utf8', 0, newline < 0 ? undefined : newline));
  if (item.record) item.record.text = data ? recordText({ ...item.record, data }) : bytes.toString('utf8', newline + 1);
  if (item.original) item.original.bytes = bytes.subarray(newline + 1);
  return item;
}

/** Wraps an encoded item for its job's queue. */
export function itemMessage(job: Job, sequence: number, body: Uint8Array): Message {
  const headers = { correlationId: job.id, operation: job.operation, recordMetadata: { blobSequence: sequence } };
  return { id: `${job.id}:${sequence}`, headers, body };
}
