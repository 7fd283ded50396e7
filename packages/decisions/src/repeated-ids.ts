import type { Item, JobRequest, Position } from '@accession/jobs';
import { conflictBetween, type MarcRecord, originalOf, unpack, workOf } from '@accession/records';

export type RecordItem = Extract<Item, { kind: 'record' }>;

/**
 * Of two MARC records with one id in a delivery, the later stands, unless it is in conflict with the earlier.
 * Gives the one that stands, and what becomes of the other.
 */
export function settleRepeatedId(
  { force, operation }: Pick<JobRequest, 'force' | 'operation'>,
  earlier: RecordItem,
  later: RecordItem,
): { readonly stands: RecordItem; readonly other: Item } {
  const work = ({ record }: RecordItem): ReturnType<typeof workOf> => workOf(unpack(record).data as MarcRecord);
  const conflict = force || operation === 'DELETE' ? undefined : conflictBetween(work(earlier), work(later));
  if (!conflict) {
    const reason = `superseded by ${recordAt(later.position)}, which has the same id`;
    return { stands: later, other: { ...placeOf(earlier), kind: 'skipped', reason } };
  }
  const reason = `conflict with ${recordAt(earlier.position)}: ${conflict}`;
  const original = originalOf(unpack(later.record));
  return { stands: earlier, other: { ...placeOf(later), kind: 'rejected', reason, original } };
}

function placeOf({ sequence, position, record: { format, id } }: RecordItem): Pick<Item, 'sequence' | 'position'> & {
  readonly key: Pick<RecordItem['record'], 'format' | 'id'>;
} {
  return { sequence, position, key: { format, id } };
}

function recordAt({ entry, number }: Position): string {
  return `record ${number.toLocaleString('en')} of ${entry ?? 'this delivery'}`;
}
