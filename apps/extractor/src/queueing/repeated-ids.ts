import { type RecordItem, settleRepeatedId } from '@accession/decisions';
import type { JobRequest } from '@accession/jobs';
import type { ItemList } from './item-list.ts';

/** Leaves one record under each MARC id. */
export async function settleRepeatedIds(items: ItemList, request: JobRequest): Promise<void> {
  let standing: RecordItem | undefined;
  for await (const item of items.withRepeatedMarcId()) {
    if (item.kind !== 'record') continue;
    const settled = standing?.record.id === item.record.id ? settleRepeatedId(request, standing, item) : undefined;
    if (settled) items.replace(settled.other);
    standing = settled?.stands ?? item;
  }
}
