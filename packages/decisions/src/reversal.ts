import type { LedgerRow, Reversal } from '@accession/jobs';
import { describe, recordFromText } from '@accession/records';

/** What takes a change back. It keeps the sequence number and the position of the change. */
export function reversalOf({ sequence, position, format, id, before, after }: LedgerRow): Reversal {
  if (format === null || id === null) throw new TypeError('a change names its record');
  return { kind: 'reversal', sequence, position, key: { format, id }, from: after ?? null, to: before ?? null };
}

/** What taking a record from one version to another does, given the text that is held under its id. */
export function decideReversal({ sequence, position, key, from, to }: Reversal, held: string | null): LedgerRow {
  const text = to ?? from;
  const row = { sequence, position, ...key, notes: [], ...(text !== null && describe(recordFromText(key, text))) };
  if (text === null) return { ...row, status: 'rejected', reason: 'its versions have been pruned' };
  if (held === to) return { ...row, status: 'skipped', reason: 'it is already as it was before' };
  if (held !== from)
    return { ...row, status: 'rejected', reason: 'conflict: another job has changed it since, so it is left alone' };
  const status = from === null ? 'created' : to === null ? 'deleted' : 'updated';
  return { ...row, status, reason: null, ...(from !== null && { before: from }), ...(to !== null && { after: to }) };
}
