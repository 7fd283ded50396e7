/*
 * A MARC record is matched and guarded as it was delivered, against the held one as that was delivered. Only a record
 * that passes goes through the profile. The catalogue gets what comes out, and the job store keeps what went in.
 */
import type { ChangeStatus, Edit, Edited, LedgerRow } from '@accession/jobs';
import { controlValue, type MarcRecord, type MatchKeys, recordText, sameMarc } from '@accession/records';
import { decide, type Held, IDENTICAL, type IncomingRecord, keysAfter, objection, type Rules } from './decide.ts';
import { deliveredText, type Known, keeping } from './known.ts';
import { marcIn, matching } from './matching.ts';
import { rowFor, skippedRow } from './rows.ts';

type Passed = Extract<Edited, { kind: 'edited' }>;
type Stopped = Exclude<Edited, Passed>;

/** What a record does, given all that its source has under its match key. */
export function decideDelivered(rules: Rules, delivered: IncomingRecord, found: readonly Known[]): LedgerRow {
  const candidates = found.map((known): Held & { known: Known } => ({ ...known, text: deliveredText(known), known }));
  if (delivered.record.format === 'rdf') return decide(rules, delivered, candidates);
  const matches = matching(delivered.record, candidates);
  const known = matches[0]?.known;
  if (matches.length > 1 || (!rules.edit && !known?.kept)) return decide(rules, delivered, matches);

  const incoming = known ? { ...delivered, record: { ...delivered.record, id: known.id } } : delivered;
  const withheld = known?.kept?.withheld;
  // A withheld version is no work to protect, but an older one must not take its place.
  const onlyStale = { ...rules, allow: [...rules.allow, 'conflicts' as const] };
  const stale = withheld && objection(onlyStale, incoming, { ...known, text: withheld.text });
  if (stale) return stale;

  const held = known?.text === null ? undefined : matches[0];
  const row = decide(rules, incoming, held ? [held] : []);
  if (row.status === 'deleted') return keeping({ ...row, before: known?.text ?? undefined }, known);
  if (row.because === 'nothingToDelete') return keeping(row, known);
  if (row.status === 'rejected' || row.because === 'stale') return row;

  const text = row.after ?? held?.text ?? incoming.record.text;
  const keys = keysAfter(rules, incoming, held ?? (withheld && { keys: { ...withheld.keys, base: rules.base } }));
  const record = marcIn({ text });
  const edited = editOf(rules, record);
  if (edited.kind === 'edited') return passedRow(incoming, known, { text, record, keys }, edited);
  const stopped = stoppedRow(incoming, known, { text, keys }, edited);
  return edited.kind === 'skipped' && held ? { ...stopped, withdraws: true } : stopped;
}

export function editOf({ edit }: Pick<Rules, 'edit'>, record: MarcRecord): Edited {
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
  known: Known | undefined,
  version: Version,
  edited: Passed,
): LedgerRow {
  const { keys } = version;
  const before = known?.text ?? undefined;
  const made = edited.record === version.record ? version.text : textOf(edited.record);
  const after = before !== undefined && isSameResult(before, made, edited.record) ? before : made;
  const hasNewKeys = keys.match !== known?.keys.match || keys.oai !== known?.keys.oai;
  const common = { keys, notes: [...incoming.notes, ...edited.notes], trail: edited.trail };
  const kept = { delivered: after === version.text ? undefined : version.text };
  if (before === undefined)
    return keeping(Object.assign(rowFor(incoming, 'created', null), common, { after }), known, kept);
  if (after === before && !hasNewKeys)
    return keeping({ ...skippedRow(incoming, 'identical', IDENTICAL), ...common }, known, kept);
  const reason = after === before ? 'only what it is found by is new' : null;
  const keysBefore = hasNewKeys ? known?.keys : undefined;
  return keeping({ ...rowFor(incoming, 'updated', reason), ...common, before, after, keysBefore }, known, kept);
}

/** The row of a record that the profile keeps out. Its held version stays as it is. */
export function stoppedRow(
  incoming: IncomingRecord,
  known: Known | undefined,
  version: Version,
  stopped: Stopped,
): LedgerRow {
  const withheld = { text: version.text, fault: stopped.fault, keys: { ...version.keys, base: undefined } };
  const delivered = known?.text === null ? undefined : known?.kept?.delivered;
  return keeping({ ...refusedRow(incoming, stopped), keys: version.keys }, known, { delivered, withheld });
}

/** The row of a record for an outside system, of which nothing is kept. */
export function rowToSend(incoming: IncomingRecord, status: ChangeStatus, edit: Edit | undefined): LedgerRow {
  const { text } = incoming.record;
  const edited = edit?.(marcIn({ text }));
  const row = rowFor(incoming, status, null);
  if (!edited) return { ...row, after: text };
  if (edited.kind !== 'edited') return refusedRow(incoming, edited);
  const notes = [...row.notes, ...edited.notes];
  return { ...row, notes, trail: edited.trail, after: textOf(edited.record), kept: { delivered: text } };
}

function refusedRow(incoming: IncomingRecord, { kind, reason, trail }: Stopped): LedgerRow {
  return {
    ...(kind === 'skipped' ? skippedRow(incoming, 'rule', reason) : rowFor(incoming, 'rejected', reason)),
    trail,
  };
}

/** Another 005 alone is no change, but a rule that drops the 005 makes one. */
function isSameResult(before: string, after: string, record: MarcRecord): boolean {
  if (before === after) return true;
  const held = marcIn({ text: before });
  return sameMarc(held, record) && !controlValue(held, '005') === !controlValue(record, '005');
}

function textOf(data: MarcRecord): string {
  return recordText({ format: 'marc', id: '', data });
}
