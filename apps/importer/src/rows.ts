import { isChange, type Job, type LedgerRow, type Status } from '@accession/jobs';
import { originalOf, recordFromText, unpack } from '@accession/records';
import { type Incoming, isLoadable } from './incoming.ts';

/** The ledger's row for a record. */
export function rowFor(incoming: Incoming, status: Status, reason: string | null): LedgerRow {
  const { sequence, position, headers } = incoming;
  const row = { sequence, position, status, reason, notes: [], ...(headers && { headers }) };
  switch (incoming.kind) {
    case 'record': {
      const { format, id, title, doi } = incoming.record;
      const original = status === 'rejected' ? originalOf(unpack(incoming.record)) : undefined;
      return { sequence, position, status, format, id, reason, notes: incoming.notes, title, doi, headers, original };
    }
    case 'fix':
      return { ...row, format: 'marc', id: incoming.id };
    case 'reversal':
      return { ...row, ...incoming.key };
    default: {
      const { key, original } = incoming;
      return { ...row, format: key?.format ?? null, id: key?.id ?? null, ...(original && { original }) };
    }
  }
}

/** The row for a record that is not to be loaded whatever the target holds, or `undefined` if it is the target's turn. */
export function rowWithoutTarget(job: Job, incoming: Incoming): LedgerRow | undefined {
  if (!isLoadable(incoming)) return rowFor(incoming, incoming.kind, incoming.reason);
  if (job.state === 'ABORT') return rowFor(incoming, 'skipped', 'the job was aborted');
  if (job.error) return { ...rowFor(incoming, 'rejected', `the job failed: ${job.error.message}`), notAtFault: true };
  if (job.producer?.noop) return rowFor(incoming, 'skipped', 'the job is a noop');
  return undefined;
}

/** What a planned change becomes when it did not go as planned. The record is kept, to be delivered again. */
export function unloaded(planned: LedgerRow, status: 'rejected' | 'unknown', reason: string): LedgerRow {
  const { before, after, ...outcome } = planned;
  const { format, id } = planned;
  const original = after !== undefined && format && originalOf(recordFromText({ format, id: id ?? '' }, after));
  const notes = planned.notes.filter(({ kind }) => kind !== 'values-removed');
  return { ...outcome, status, reason, notes, ...(original && { original }) };
}

export function changesOf(rows: readonly LedgerRow[]): LedgerRow[] {
  return rows.filter((row) => isChange(row.status));
}
