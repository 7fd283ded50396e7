import type { LedgerRow, Reversal } from '@accession/jobs';
import { describe, keysOfText, recordFromText } from '@accession/records';
import type { Held } from './decide.ts';

/** What takes a change back. It keeps the sequence number and the position of the change. */
export function reversalOf(change: LedgerRow): Reversal {
  const { sequence, position, format, id, before, after, keys, keysBefore = keys } = change;
  if (format === null || id === null) throw new TypeError('a change names its record');
  return {
    kind: 'reversal',
    sequence,
    position,
    key: { format, id },
    from: after ?? null,
    to: before ?? null,
    fromKeys: keys,
    toKeys: keysBefore,
  };
}

/** What taking a record from one version to another does, given what is held under its id. */
export function decideReversal(reversal: Reversal, found: Held | undefined): LedgerRow {
  const { sequence, position, key, from, to, fromKeys, toKeys } = reversal;
  const [text, held] = [to ?? from, found?.text ?? null];
  const row = { sequence, position, ...key, notes: [], ...(text !== null && describe(recordFromText(key, text))) };
  if (text === null) return { ...row, status: 'rejected', reason: 'its versions have been pruned' };
  // A change that gave a record only another OAI identifier has the same text on both sides.
  const isDone = held === to && (from !== to || found?.keys.oai !== fromKeys?.oai);
  if (isDone) return { ...row, status: 'skipped', because: 'identical', reason: 'it is already as it was before' };
  if (held !== from)
    return { ...row, status: 'rejected', reason: 'conflict: another job has changed it since, so it is left alone' };
  if (to === null) return { ...row, status: 'deleted', reason: null, before: text, keys: found?.keys };
  const keys = toKeys ?? keysOfText(key.format, to);
  if (from === null) return { ...row, status: 'created', reason: null, after: to, keys };
  const keysBefore = found?.keys.oai === keys.oai ? undefined : found?.keys;
  // The record may have been deleted and created again since, under another base.
  const kept = { ...keys, base: found?.keys.base };
  return { ...row, status: 'updated', reason: null, before: from, after: to, keys: kept, keysBefore };
}
