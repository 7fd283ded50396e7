import type { Edit, Incoming, JobRequest, LedgerRow } from '@accession/jobs';
import {
  areSameKeys,
  describe,
  isDeletion,
  type MatchKeys,
  mergeRdf,
  type Note,
  numbersToKeep,
  type RecordKey,
  recordFromText,
  sameMarc,
  whyRdfIsTooLarge,
} from '@accession/records';
import { type GuardRules, objectionTo } from './guards.ts';
import { allShare001With, ambiguityOf, marcIn, matchAfter } from './matching.ts';
import { rowFor, skippedRow } from './rows.ts';

export type IncomingRecord = Extract<Incoming, { kind: 'record' }>;

export interface Rules extends GuardRules, Pick<JobRequest, 'replace' | 'complete'> {
  readonly maxRecordBytes: number;
  /** The address under which a new MARC record gets its IRI. */
  readonly base?: string | undefined;
  readonly edit?: Edit | undefined;
}

export interface Held extends RecordKey {
  readonly text: string;
  readonly keys: MatchKeys;
}

export const IDENTICAL = 'identical to the record held';
export const ABSENT_ALREADY = 'nothing to delete';
const NOTHING_TO_DELETE: Note = { kind: 'nothing-to-delete', text: 'its source holds no record with this id' };

/** What a record does to the catalogue, given the held records that it matches. It keeps the id of the one that it finds. */
export function decide(rules: Rules, delivered: IncomingRecord, matches: readonly Held[]): LedgerRow {
  const [held, second] = matches;
  if (second) return ambiguousRow(delivered, matches);
  const wanted = keysAfter(rules, delivered, held);
  const keys = wanted.match === undefined && wanted.oai === undefined ? undefined : wanted;
  const incoming = held ? { ...delivered, record: { ...delivered.record, id: held.id } } : delivered;

  if (rules.operation === 'DELETE' || incoming.record.deletes) {
    if (!held) return { ...nothingToDeleteRow(incoming), keys };
    return guardedRow(rules, incoming, held) ?? deletionRow(incoming, held);
  }
  if (!held) {
    if (rules.operation === 'UPDATE') return rowFor(incoming, 'rejected', 'UPDATE found no record with this id');
    // On Node 20, adding to a spread copy takes four times as long, which shows in a large first load.
    return Object.assign(rowFor(incoming, 'created', null), { after: incoming.record.text, keys });
  }
  if (rules.operation === 'CREATE' && !isDeletedFirst(rules, incoming, held))
    return rowFor(incoming, 'rejected', 'CREATE found this id taken');

  const row = incoming.record.format === 'marc' ? updateMarc(rules, incoming, held) : updateRdf(rules, incoming, held);
  const keysBefore = areSameKeys(wanted, held.keys) ? undefined : held.keys;
  if (row) return row.status === 'updated' ? { ...row, keys, keysBefore } : row;
  if (wanted.oai === held.keys.oai) return { ...skippedRow(incoming, 'identical', IDENTICAL), keys };
  // A later deletion will name it by this identifier, so that must be kept.
  const reason = 'only its OAI identifier is new';
  return { ...rowFor(incoming, 'updated', reason), before: held.text, after: held.text, keys, keysBefore };
}

function ambiguousRow(delivered: IncomingRecord, matches: readonly Held[]): LedgerRow {
  const row = rowFor(delivered, 'rejected', ambiguityOf(delivered.record, matches));
  // Its own id may be none of theirs, and a complete delivery must not take them for absent.
  return allShare001With(delivered.record, matches) ? row : { ...row, id: null };
}

/** The keys that the record has once it is loaded. */
export function keysAfter(rules: Rules, { record }: IncomingRecord, held: Pick<Held, 'keys'> | undefined): MatchKeys {
  const baseOfNew = record.format === 'marc' ? rules.base : undefined;
  const match = matchAfter(held?.keys.match, record.match);
  const numbers = numbersToKeep({ match, numbers: record.numbers });
  return { match, numbers, oai: record.oaiId ?? held?.keys.oai, base: held ? held.keys.base : baseOfNew };
}

/** Gives `undefined` for a record that changes nothing. */
function updateMarc(rules: Rules, incoming: IncomingRecord, held: Held): LedgerRow | undefined {
  const after = incoming.record.text;
  if (after === held.text || sameMarc(marcIn(held), marcIn(incoming.record))) return undefined;
  return guardedRow(rules, incoming, held) ?? { ...rowFor(incoming, 'updated', null), before: held.text, after };
}

function updateRdf(rules: Rules, incoming: IncomingRecord, { text: before }: Held): LedgerRow | undefined {
  const { data: after, valuesRemoved } = mergeRdf(before, incoming.record.text, {
    replace: rules.replace || rules.complete || rules.profile?.merge === 'replace',
    onlyAdd: rules.profile?.merge === 'add',
  });
  if (after === before) return undefined;
  const tooLarge = whyRdfIsTooLarge(after, rules.maxRecordBytes);
  if (tooLarge)
    return rowFor(incoming, 'rejected', `merged with the held record, ${tooLarge}; --replace replaces that one whole`);
  const row = {
    ...rowFor(incoming, 'updated', null),
    ...describe(recordFromText(incoming.record, after)),
    before,
    after,
  };
  if (valuesRemoved === 0) return row;
  const text = `${valuesRemoved} earlier ${valuesRemoved === 1 ? 'value' : 'values'} went`;
  return withNote(row, { kind: 'values-removed', text, count: valuesRemoved });
}

/** The row of a record that a guard stops, if one does. */
export function guardedRow(rules: Rules, incoming: IncomingRecord, held: Held): LedgerRow | undefined {
  if (held.format !== 'marc' || isDeletedFirst(rules, incoming, held)) return undefined;
  const record = marcIn(incoming.record);
  // Where a header or a file's name deletes it, the record is an earlier version, whose 005 does not date the deletion.
  const isUndated = incoming.position.toDelete || (incoming.record.deletes && !isDeletion(record));
  const operation = isUndated ? 'DELETE' : rules.operation;
  const found = objectionTo({ ...rules, operation }, marcIn(held), record);
  if (!found) return undefined;
  const deletes = rules.operation === 'DELETE' || incoming.record.deletes;
  const wayOut = `--allow ${found.guard} or --force ${deletes ? 'deletes' : 'loads'} it all the same`;
  return found.guard === 'stale'
    ? skippedRow(incoming, 'stale', `stale against the held record: ${found.reason}; ${wayOut}`)
    : rowFor(
        incoming,
        'rejected',
        `conflict: ${found.reason}. ${deletes ? 'Check its id' : 'Give it an id of its own'}; ${wayOut}`,
      );
}

/** Whether its delivery has deleted the held record before it, which leaves nothing to guard. */
function isDeletedFirst(rules: Rules, incoming: IncomingRecord, held: Held): boolean {
  const { afterDeletion: text, ...record } = incoming.record;
  if (typeof text !== 'string') return text === true;
  return !guardedRow(rules, { ...incoming, record: { ...record, text, deletes: true } }, held);
}

export function deletionRow(incoming: Incoming, { format, id, text, keys }: Held): LedgerRow {
  return {
    ...rowFor(incoming, 'deleted', null),
    format,
    id,
    ...describe(recordFromText({ format, id }, text)),
    before: text,
    keys,
  };
}

export function nothingToDeleteRow(incoming: Incoming): LedgerRow {
  return withNote(skippedRow(incoming, 'nothingToDelete', ABSENT_ALREADY), NOTHING_TO_DELETE);
}

function withNote(row: LedgerRow, note: Note): LedgerRow {
  return { ...row, notes: [...row.notes, note] };
}
