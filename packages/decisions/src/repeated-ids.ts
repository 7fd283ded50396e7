import type { Item, Position } from '@accession/jobs';
import { type MatchKeys, number001In, originalOfPacked } from '@accession/records';
import { type GuardRules, objectionTo } from './guards.ts';
import { ambiguityOf, type Candidate, marcIn, matchAfter, matching } from './matching.ts';
import { cameUnderIdentifierOf, matchingByNumbers, mayLeaveBehind, reasonForLeftBehind } from './same-record.ts';

export type RecordItem = Extract<Item, { kind: 'record' }>;
type DeletionItem = Extract<Item, { kind: 'deletion' }>;
type Earlier = Candidate & { readonly keys: MatchKeys; readonly item: RecordItem };

export interface Resolved {
  /** The records that are to be loaded so far. */
  readonly toLoad: readonly RecordItem[];
  /** What takes the place of the items with these sequence numbers. */
  readonly replaced: readonly Item[];
}

/**
 * Judges a MARC record against the earlier ones of its delivery that have its match key, as if those were held.
 * So the later one is loaded, unless a guard objects.
 */
export function resolveRepeatedId(rules: GuardRules, toLoad: readonly RecordItem[], later: RecordItem): Resolved {
  const matches = matching(later.record, toLoad.map(candidateOf));
  if (matches.length === 0) {
    const marked = toLoad.length === 0 ? later : { ...later, record: { ...later.record, needsAgency: true as const } };
    return { toLoad: [...toLoad, marked], replaced: marked === later ? [] : [marked] };
  }
  const replaced = resolve(rules, matches, later);
  const replacement = replaced.find((item) => item.kind === 'record');
  return { toLoad: toLoad.map((item) => (replacement && item === matches[0]?.item ? replacement : item)), replaced };
}

/**
 * The same against the earlier ones that have another match key, and share its OAI identifier or one of its numbers.
 * Gives what takes the place of the items with these sequence numbers.
 */
export function resolveSharedName(rules: GuardRules, toLoad: readonly RecordItem[], later: RecordItem): Item[] {
  const { record } = later;
  const candidates = toLoad.map(candidateOf);
  const byOai = cameUnderIdentifierOf(record, candidates);
  if (record.format === 'rdf')
    return byOai[0] && !mayLeaveBehind(rules, record) ? [rejected(later, reasonForLeftBehind(byOai[0].id))] : [];
  return resolve(rules, byOai.length > 0 ? byOai : matchingByNumbers(rules, record, [], candidates), later);
}

function candidateOf(item: RecordItem): Earlier {
  const { id, text, match, oaiId } = item.record;
  return { id, text, keys: { match, oai: oaiId }, item };
}

function resolve(rules: GuardRules, matches: readonly Earlier[], later: RecordItem): Item[] {
  const [earlier, second] = matches.map(({ item }) => item);
  if (!earlier) return [];
  if (second) return [rejected(later, ambiguityOf(later.record, matches))];

  const followsDeletion = earlier.record.deletes && !later.record.deletes && rules.operation !== 'DELETE';
  const objection = objectionTo(rules, marcIn(earlier.record), marcIn(later.record));
  // A deletion frees its id for any record but an older copy of the work that it names.
  const isFree = followsDeletion && (objection?.guard === 'conflicts' || earlier.record.title === undefined);
  if (objection && !isFree) {
    const reason = `${objection.reason}; --allow ${objection.guard} or --force loads it all the same`;
    const other = recordAt(earlier.position);
    return [
      objection.guard === 'stale'
        ? skipped(later, 'stale', `stale against ${other}: ${reason}`)
        : rejected(later, `conflict with ${other}: ${reason}`),
    ];
  }
  // As in the catalogue, a record keeps the id that it first got.
  const { id, oaiId, text, afterDeletion = followsDeletion ? text : undefined } = earlier.record;
  const match = matchAfter(earlier.record.match, later.record.match);
  const { needsAgency } = match === earlier.record.match ? earlier.record : later.record;
  const record = { ...later.record, id, match, needsAgency, afterDeletion, oaiId: later.record.oaiId ?? oaiId };
  return [superseded(earlier, later), { ...later, record }];
}

/**
 * Of a record and an OAI-PMH deletion with one identifier in a delivery, the later one counts. A record that is
 * deleted there becomes a deletion by its own id, since the catalogue may not know the identifier yet.
 */
export function resolveOaiDeletion(deletion: DeletionItem, isLater: boolean, item: RecordItem): Item[] {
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
  // A record with no 001 may be held under any of its numbers, so its own id does not say which record it is.
  const isInDoubt = number001In(record.match) === undefined && (record.numbers?.length ?? 0) > 1;
  const key = isInDoubt ? undefined : { format: record.format, id: record.id };
  return { kind: 'rejected', sequence, position, key, reason, original: originalOfPacked(record) };
}

function recordAt({ entry, number }: Position): string {
  return `record ${number.toLocaleString('en')} of ${entry ?? 'this delivery'}`;
}
