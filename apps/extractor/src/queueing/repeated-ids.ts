import type { Item, JobRequest, Position } from '@accession/jobs';
import { conflictBetween, type MarcRecord, originalOf, unpack, workOf } from '@accession/records';
import type { ItemList } from './item-list.ts';

interface Candidate {
  readonly sequence: number;
  readonly position: Position;
  readonly id: string;
  readonly record: MarcRecord;
}

/** Leaves one record under each MARC id: the last, but never one that is in conflict with the one before it. */
export async function settleRepeatedIds(items: ItemList, { force, operation }: JobRequest): Promise<void> {
  const guarded = !force && operation !== 'DELETE';
  let standing: Candidate | undefined;
  for await (const item of items.withRepeatedMarcId()) {
    if (item.kind !== 'record' || item.record.format !== 'marc') continue;
    const later = {
      sequence: item.sequence,
      position: item.position,
      id: item.record.id,
      record: unpack(item.record).data as MarcRecord,
    };
    if (standing?.id === later.id) {
      const conflict = guarded ? conflictBetween(workOf(standing.record), workOf(later.record)) : undefined;
      if (conflict) {
        items.replace(rejected(later, `conflict with ${recordAt(standing.position)}: ${conflict}`));
        continue;
      }
      items.replace(superseded(standing, later.position));
    }
    standing = later;
  }
}

function rejected({ sequence, position, id, record }: Candidate, reason: string): Item {
  return {
    kind: 'rejected',
    sequence,
    position,
    key: { format: 'marc', id },
    reason,
    original: originalOf({ format: 'marc', id, data: record }),
  };
}

function superseded({ sequence, position, id }: Candidate, by: Position): Item {
  const reason = `superseded by ${recordAt(by)}, which has the same id`;
  return { kind: 'skipped', sequence, position, key: { format: 'marc', id }, reason };
}

function recordAt({ entry, number }: Position): string {
  return `record ${number.toLocaleString('en')} of ${entry ?? 'this delivery'}`;
}
