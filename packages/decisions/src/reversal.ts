import { isChange, type LedgerRow, type Reversal, type UneditedTexts } from '@accession/jobs';
import { areSameKeys, describe, keysOfText, recordFromText } from '@accession/records';
import { type ExistingRecord, isSameWithheld, savingUnedited } from './existing-record.ts';

/** What takes an outcome's effect back. It keeps the sequence number and the position of that outcome. */
export function reversalOf(row: LedgerRow): Reversal {
  const { sequence, position, format, id, before, after, keys, keysBefore = keys } = row;
  if (format === null || id === null) throw new TypeError('a change names its record');
  const versions = { from: after ?? null, to: before ?? null, fromKeys: keys, toKeys: keysBefore };
  const unedited = row.savesUnedited && { from: row.unedited, to: row.uneditedBefore };
  return { kind: 'reversal', sequence, position, key: { format, id }, ...versions, unedited };
}

/** What taking a record from one version to another does, given what its source has under its id. */
export function decideReversal(reversal: Reversal, existing: ExistingRecord | undefined): LedgerRow {
  const { sequence, position, key, from, to, unedited } = reversal;
  if (unedited && from === null && to === null) {
    const reason = 'the job did not change it in the catalogue, so only the version kept for reapply is taken back';
    const row = {
      sequence,
      position,
      ...key,
      notes: [],
      status: 'skipped',
      because: existing?.text ? 'identical' : 'rule',
      reason,
    } as const;
    return savingUnedited(row, existing, uneditedAfterUndo(unedited, existing?.unedited));
  }
  const row = changeBack(reversal, existing);
  return unedited && isChange(row.status)
    ? savingUnedited(row, existing, {
        ...uneditedAfterUndo(unedited, existing?.unedited),
        delivered: unedited.to?.delivered,
      })
    : row;
}

/** What a later job has kept since stays. */
function uneditedAfterUndo(
  { from, to }: NonNullable<Reversal['unedited']>,
  now: UneditedTexts | undefined,
): UneditedTexts {
  return {
    delivered: (now?.delivered === from?.delivered ? to : now)?.delivered,
    withheld: (isSameWithheld(now?.withheld, from?.withheld) ? to : now)?.withheld,
  };
}

function changeBack(reversal: Reversal, existing: ExistingRecord | undefined): LedgerRow {
  const { sequence, position, key, from, to, fromKeys, toKeys, unedited } = reversal;
  const [text, held] = [to ?? from, existing?.text ?? null];
  const delivered = (unedited ? (to === null ? unedited.from : unedited.to) : existing?.unedited)?.delivered ?? text;
  const row = { sequence, position, ...key, notes: [], ...(delivered && describe(recordFromText(key, delivered))) };
  if (text === null) return { ...row, status: 'rejected', reason: 'its versions have been pruned' };
  // A change that gave a record only other keys has the same text on both sides.
  const isDone = held === to && (from !== to || !areSameKeys(existing?.keys, fromKeys));
  if (isDone) return { ...row, status: 'skipped', because: 'identical', reason: 'it is already as it was before' };
  if (held !== from)
    return { ...row, status: 'rejected', reason: 'conflict: another job has changed it since, so it is left alone' };
  if (to === null) return { ...row, status: 'deleted', reason: null, before: text, keys: existing?.keys };
  const keys = toKeys ?? keysOfText(key.format, to);
  if (from === null) return { ...row, status: 'created', reason: null, after: to, keys };
  const keysBefore = areSameKeys(existing?.keys, keys) ? undefined : existing?.keys;
  // The record may have been deleted and created again since, under another base.
  const restored = { ...keys, base: existing?.keys.base };
  return { ...row, status: 'updated', reason: null, before: from, after: to, keys: restored, keysBefore };
}
