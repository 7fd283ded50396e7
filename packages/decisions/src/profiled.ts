/*
 * A MARC record is matched and guarded as it was delivered, against the held one as that was delivered. Only a record
 * that passes goes through the profile. The catalogue gets what comes out, and the job store keeps what went in.
 */
import type { ChangeStatus, Edit, Edited, LedgerRow } from '@accession/jobs';

import { areSameKeys, type MarcRecord, type MatchKeys, recordText } from '@accession/records';

import { decide, guardedRow, type Held, IDENTICAL, type IncomingRecord, keysAfter, type Rules } from './decide.ts';
import { deliveredText, type ExistingRecord, savingUnedited } from './existing-record.ts';
import { marcIn, matching } from './matching.ts';
import { rowFor, skippedRow } from './rows.ts';
import { cameUnderIdentifierOf, matchingByNumbers, mayLeaveBehind, reasonForLeftBehind } from './same-record.ts';
import { heldUnderOtherId } from './shared-title-id.ts';

type Passed = Extract<Edited, { kind: 'edited' }>;
type Stopped = Exclude<Edited, Passed>;
type Candidate = Held & { readonly existing: ExistingRecord };

/**
 * What a record does, given all that its source has under its match key, and the `others` that have its OAI identifier
 * or one of its numbers.
 */
export function decideDelivered(
  rules: Rules,
  delivered: IncomingRecord,
  found: readonly ExistingRecord[],
  others: readonly ExistingRecord[] = [],
): LedgerRow {
  const { record } = delivered;
  const asDelivered = (existing: ExistingRecord): Candidate => ({
    ...existing,
    text: deliveredText(existing),
    existing,
  });
  const [byKey, byOther] = [found.map(asDelivered), others.map(asDelivered)];
  const byNumbers =
    record.format === 'rdf' ? byKey : matchingByNumbers(rules, record, matching(record, byKey), byOther);
  const byOai = cameUnderIdentifierOf(record, [...byKey, ...byOther]);
  // An RDF record's id is its subject, so it cannot take the place of another.
  const matches =
    byNumbers.length === 0 && record.format === 'marc' ? [...byOai, ...heldUnderOtherId(record, byOther)] : byNumbers;
  const [left] = byOai.some((other) => matches.includes(other)) ? [] : byOai;
  if (left && !mayLeaveBehind(rules, record)) return rowFor(delivered, 'rejected', reasonForLeftBehind(left.id));
  return record.format === 'rdf' ? decide(rules, delivered, matches) : decideMarc(rules, delivered, matches);
}

function decideMarc(rules: Rules, delivered: IncomingRecord, matches: readonly Candidate[]): LedgerRow {
  const existing = matches[0]?.existing;
  if (matches.length > 1 || (!rules.edit && !existing?.unedited)) return decide(rules, delivered, matches);

  const incoming = existing ? { ...delivered, record: { ...delivered.record, id: existing.id } } : delivered;
  const withheld = existing?.unedited?.withheld;
  // A withheld version is no work to protect, but an older one must not take its place.
  const onlyStale = { ...rules, allow: [...rules.allow, 'conflicts' as const] };
  const stale = withheld && guardedRow(onlyStale, incoming, { ...existing, text: withheld.text });
  if (stale) return stale;

  const held = existing?.text === null ? undefined : matches[0];
  const row = decide(rules, incoming, held ? [held] : []);
  if (row.status === 'deleted') return savingUnedited({ ...row, before: existing?.text ?? undefined }, existing);
  if (row.because === 'nothingToDelete') return savingUnedited(row, existing);
  if (row.status === 'rejected' || row.because === 'stale') return row;

  const text = row.after ?? held?.text ?? incoming.record.text;
  const keys = keysAfter(rules, incoming, held ?? (withheld && { keys: { ...withheld.keys, base: rules.base } }));
  const record = marcIn({ text });
  const edited = applyProfile(rules, record);
  if (edited.kind === 'edited') return passedRow(incoming, existing, { text, record, keys }, edited);
  const stopped = stoppedRow(incoming, existing, { text, keys }, edited);
  return edited.kind === 'skipped' && held ? { ...stopped, withdraws: true } : stopped;
}

export function applyProfile({ edit }: Pick<Rules, 'edit'>, record: MarcRecord): Edited {
  return edit?.(record) ?? { kind: 'edited', record, notes: [] };
}

/** A version as it was delivered, with the keys that the record is to have. */
export interface Version {
  readonly text: string;
  readonly record?: MarcRecord;
  readonly keys: MatchKeys;
}

/** The row of a record that the profile lets in. */
export function passedRow(
  incoming: IncomingRecord,
  existing: ExistingRecord | undefined,
  version: Version,
  edited: Passed,
): LedgerRow {
  const { keys } = version;
  const before = existing?.text ?? undefined;
  const after = edited.record === version.record ? version.text : textOf(edited.record);
  const hasNewKeys = !areSameKeys(keys, existing?.keys);
  const common = { keys, notes: [...incoming.notes, ...edited.notes], trail: edited.trail };
  const unedited = { delivered: after === version.text ? undefined : version.text };
  if (before === undefined)
    return savingUnedited(Object.assign(rowFor(incoming, 'created', null), common, { after }), existing, unedited);
  if (after === before && !hasNewKeys)
    return savingUnedited({ ...skippedRow(incoming, 'identical', IDENTICAL), ...common }, existing, unedited);
  const reason = after === before ? 'only what it is found by is new' : null;
  const keysBefore = hasNewKeys ? existing?.keys : undefined;
  return savingUnedited(
    { ...rowFor(incoming, 'updated', reason), ...common, before, after, keysBefore },
    existing,
    unedited,
  );
}

/** The row of a record that the profile keeps out. Its held version stays as it is. */
export function stoppedRow(
  incoming: IncomingRecord,
  existing: ExistingRecord | undefined,
  version: Version,
  stopped: Stopped,
): LedgerRow {
  const withheld = { text: version.text, fault: stopped.fault, keys: { ...version.keys, base: undefined } };
  const delivered = existing?.text === null ? undefined : existing?.unedited?.delivered;
  return savingUnedited({ ...refusedRow(incoming, stopped), keys: version.keys }, existing, { delivered, withheld });
}

/** The row of a record for an outside system, of which nothing is kept. */
export function rowToSend(incoming: IncomingRecord, status: ChangeStatus, edit: Edit | undefined): LedgerRow {
  const { text } = incoming.record;
  const edited = edit?.(marcIn({ text }));
  const row = rowFor(incoming, status, null);
  if (!edited) return { ...row, after: text };
  if (edited.kind !== 'edited') return refusedRow(incoming, edited);
  const notes = [...row.notes, ...edited.notes];
  return { ...row, notes, trail: edited.trail, after: textOf(edited.record), unedited: { delivered: text } };
}

function refusedRow(incoming: IncomingRecord, { kind, reason, trail }: Stopped): LedgerRow {
  return {
    ...(kind === 'skipped' ? skippedRow(incoming, 'rule', reason) : rowFor(incoming, 'rejected', reason)),
    trail,
  };
}

function textOf(data: MarcRecord): string {
  return recordText({ format: 'marc', id: '', data });
}
