/*
 * Accession's own items travel in messages that have Melinda's headers. In a queue that other programs can read, a
 * record's body also has Melinda's shape, `{"data": …}`, with the rest of the item under `accession`.
 */
import { decodeItem, type Item, type Job } from '@accession/jobs';
import type { Message } from '@accession/queue';
import { recordText, unpack } from '@accession/records';

const MELINDA_BODY = Buffer.from('{"data":');

/** Wraps an encoded item for its job's queue. */
export function itemMessage(job: Job, sequence: number, body: Uint8Array, isOpenToOthers: boolean): Message {
  const headers = { correlationId: job.id, operation: job.operation, recordMetadata: { blobSequence: sequence } };
  return { id: `${job.id}:${sequence}`, headers, body: isOpenToOthers ? inMelindaShape(body) : body };
}

/** Gives `undefined` for a message that is none of this job's items. */
export function readItemMessage(job: Job, message: Message): Item | undefined {
  const sequence = statedSequence(message);
  if (message.headers.correlationId !== job.id || !sequence || sequence > (job.total ?? 0)) return undefined;
  try {
    const body = Buffer.from(message.body.buffer, message.body.byteOffset, message.body.byteLength);
    const item = body.subarray(0, MELINDA_BODY.length).equals(MELINDA_BODY) ? fromMelindaShape(body) : decodeItem(body);
    return item.sequence === sequence && isWhole(item) ? item : undefined;
  } catch {
    return undefined;
  }
}

/** The place in its job that a message claims, if it claims one. */
export function statedSequence(message: Message): number | undefined {
  const sequence = Number((message.headers.recordMetadata as { blobSequence?: unknown } | undefined)?.blobSequence);
  return Number.isSafeInteger(sequence) && sequence > 0 ? sequence : undefined;
}

function inMelindaShape(body: Uint8Array): Uint8Array {
  const item = decodeItem(body);
  if (item.kind !== 'record') return body;
  const accession = { ...item, record: { ...item.record, text: undefined } };
  return Buffer.from(JSON.stringify({ data: unpack(item.record).data, accession }));
}

function fromMelindaShape(body: Buffer): Item {
  const { data, accession: item } = JSON.parse(body.toString());
  return { ...item, record: { ...item.record, text: recordText({ ...item.record, data }) } };
}

function isWhole(item: Item): boolean {
  if (typeof item.position.number !== 'number') return false;
  if (item.kind === 'deletion') return typeof item.name === 'string';
  if (item.kind !== 'record') return ['rejected', 'skipped'].includes(item.kind) && typeof item.reason === 'string';
  return (
    ['marc', 'rdf'].includes(item.record.format) && typeof item.record.id === 'string' && Array.isArray(item.notes)
  );
}
