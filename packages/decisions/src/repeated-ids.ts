import type { Item, Position } from '@accession/jobs';
import { originalOfPacked } from '@accession/records';
import { type GuardRules, objectionTo } from './guards.ts';
import { ambiguity, marcIn, matching } from './matching.ts';

export type RecordItem = Extract<Item, { kind: 'record' }>;
type DeletionItem = Extract<Item, { kind: 'deletion' }>;

export interface Settled {
  /** The records that are to be loaded so far. */
  readonly standing: readonly RecordItem[];
  /** What takes the place of the items with these sequence numbers. */
  readonly replaced: readonly Item[];
}

/**
 * Judges a MARC record against the earlier ones of its delivery that have its match key, as if those were held.
 * So the later one stands, unless a guard objects.
 */
export function settleRepeatedId(rules: GuardRules, standing: readonly RecordItem[], later: RecordItem): Settled {
  const matches = matching(
    later.record,
    standing.map((item) => ({ ...item.record, item })),
  );
  const [earlier, second] = matches.map(({ item }) => item);
  if (second)
    return { standing, replaced: [rejected(later, `${ambiguity(matches)}; give it the 003 of the one that is meant`)] };
  if (!earlier) {
    const marked =
      standing.length === 0 ? later : { ...later, record: { ...later.record, needsAgency: true as const } };
    return { standing: [...standing, marked], replaced: marked === later ? [] : [marked] };
  }

  const objection = objectionTo(rules, marcIn(earlier.record), marcIn(later.record));
  const other = recordAt(earlier.position);
  if (objection) {
    const reason = `${objection.reason}; --allow ${objection.guard} or --force loads it all the same`;
    const stopped =
      objection.guard === 'stale'
        ? skipped(later, 'stale', `stale against ${other}: ${reason}`)
        : rejected(later, `conflict with ${other}: ${reason}`);
    return { standing, replaced: [stopped] };
  }
  // As in the catalogue, a record keeps the id that it first got.
  const { id, needsAgency, oaiId } = earlier.record;
  const heir = { ...later, record: { ...later.record, id, needsAgency, oaiId: later.record.oaiId ?? oaiId } };
  return {
    standing: standing.map((item) => (item === earlier ? heir : item)),
    replaced: [superseded(earlier, later), heir],
  };
}

/**
 * Of a record and an OAI-PMH deletion with one identifier in a delivery, the later one counts. A record that is
 * deleted there becomes a deletion by its own id, since the catalogue may not know the identifier yet.
 */
export function settleOaiDeletion(deletion: DeletionItem, isLater: boolean, item: RecordItem): Item[] {
  if (!isLater) return [superseded(deletion, item)];
  const deleting = { ...item, sequence: deletion.sequence, position: deletion.position };
  return [superseded(item, deletion), { ...deleting, record: { ...item.record, deletes: true } }];
}

export function superseded(item: RecordItem | DeletionItem, by: Item): Item {
  return skipped(item, 'superseded', `superseded by ${recordAt(by.position)}, which has the same id`);
}

function skipped(item: RecordItem | DeletionItem, because: 'stale' | 'superseded', reason: string): Item {
  const key = item.kind === 'record' ? { format: item.record.format, id: item.record.id } : undefined;
  return { kind: 'skipped', sequence: item.sequence, position: item.position, key, because, reason };
}

export function rejected({ sequence, position, record }: RecordItem, reason: string): Item {
  const [key, original] = [{ format: record.format, id: record.id }, originalOfPacked(record)];
  return { kind: 'rejected', sequence, position, key, reason, original };
}

function recordAt({ entry, number }: Position): string {
  return `record ${number.toLocaleString('en')} of ${entry ?? 'this delivery'}`;
}
