import {
  type Incoming,
  isChange,
  isLoadable,
  type Job,
  type LedgerRow,
  type SkipReason,
  type Status,
  withoutTexts,
} from '@accession/jobs';
import { inOaiRecord, originalOf, originalOfListed, originalOfPacked, recordFromText } from '@accession/records';

/** The ledger's row for a record. */
export function rowFor(incoming: Incoming, status: Status, reason: string | null): LedgerRow {
  const { sequence, position, headers } = incoming;
  const row = { sequence, position, status, reason, notes: [], ...(headers && { headers }) };
  switch (incoming.kind) {
    case 'record': {
      const { format, id, title, doi } = incoming.record;
      const original = status === 'rejected' ? originalOfPacked(incoming.record) : undefined;
      const syntax = isChange(status) ? incoming.record.syntax : undefined;
      // Most rows are of this kind, and spelling them out is several times as quick as a spread.
      return {
        sequence,
        position,
        status,
        reason,
        notes: incoming.notes,
        headers,
        format,
        id,
        title,
        doi,
        original,
        syntax,
      };
    }
    case 'deletion': {
      const { name, listed } = incoming;
      const original = listed && status === 'rejected' ? originalOfListed(name, listed) : undefined;
      return { ...row, format: null, id: name, ...(original && { original }) };
    }
    case 'fix':
      return { ...row, format: 'marc', id: incoming.id };
    case 'reversal':
    case 'removal':
    case 'withdrawal':
    case 'reapplication':
      return { ...row, ...incoming.key };
    default: {
      const { key, original, because } = incoming;
      return { ...row, format: key?.format ?? null, id: key?.id ?? null, because, ...(original && { original }) };
    }
  }
}

export function skippedRow(incoming: Incoming, because: SkipReason, reason: string): LedgerRow {
  return { ...rowFor(incoming, 'skipped', reason), because };
}

/** The row for a record that is not to be loaded whatever the target holds, or `undefined` if it is the target's turn. */
export function rowWithoutTarget(job: Job, incoming: Incoming): LedgerRow | undefined {
  if (!isLoadable(incoming)) return rowFor(incoming, incoming.kind, incoming.reason);
  if (job.state === 'ABORT') return skippedRow(incoming, 'aborted', 'the job was aborted');
  if (job.error) return { ...rowFor(incoming, 'rejected', `the job failed: ${job.error.message}`), notAtFault: true };
  return undefined;
}

/** What a planned change becomes when it did not go as planned. The record is kept, to be delivered again. */
export function unloaded(planned: LedgerRow, status: 'rejected' | 'unknown', reason: string): LedgerRow {
  const { format, id, syntax } = planned;
  const after = planned.after === undefined ? undefined : (planned.unedited?.delivered ?? planned.after);
  const original = after !== undefined && format && originalOf(recordFromText({ format, id: id ?? '' }, after), syntax);
  return {
    ...abandoned(planned, status, reason),
    ...(original && { original: inOaiRecord(original, planned.keys?.oai, id ?? undefined) }),
  };
}

/** A planned row with another status, and without its texts. Unlike `unloaded`, it keeps no record to deliver again. */
export function abandoned(planned: LedgerRow, status: Status, reason: string): LedgerRow {
  const { keysBefore, syntax, because, savesUnedited, withdraws, ...outcome } = withoutTexts(planned);
  return { ...outcome, status, reason, notes: planned.notes.filter(({ kind }) => kind !== 'values-removed') };
}
