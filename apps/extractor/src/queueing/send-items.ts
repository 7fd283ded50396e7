import { decodeItem, encodeItem, type Job, queueOf } from '@accession/jobs';
import { itemMessage } from '@accession/melinda';
import type { Queue, Refusal } from '@accession/queue';
import type { EncodedItem } from './item-list.ts';

/** An item that the broker refuses still needs an outcome, so a rejection that names it goes in its place. */
export async function sendItems(queue: Queue, job: Job, items: readonly EncodedItem[]): Promise<void> {
  const send = (batch: readonly EncodedItem[]): Promise<Refusal[]> =>
    queue.send(
      queueOf(job, job.operation),
      batch.map(({ sequence, body }) => itemMessage(job, sequence, body, queue.isOpenToOthers)),
    );
  const refusals = await send(items);
  if (refusals.length === 0) return;
  const [again] = await send(
    refusals.flatMap(({ index, reason }) => (items[index] ? rejectionOf(items[index], reason) : [])),
  );
  if (again) throw new Error(`the queue refuses even the rejection of a record: ${again.reason}`);
}

function rejectionOf({ sequence, body }: EncodedItem, refusal: string): EncodedItem {
  const item = decodeItem(body);
  const key =
    item.kind === 'record'
      ? { format: item.record.format, id: item.record.id }
      : item.kind === 'deletion'
        ? undefined
        : item.key;
  const reason =
    item.kind === 'record' || item.kind === 'deletion'
      ? `the queue refused it: ${refusal}`
      : `${item.reason} (its bytes were not kept: ${refusal})`;
  return { sequence, body: encodeItem({ kind: 'rejected', sequence, position: item.position, key, reason }) };
}
