/* Deletions that come without a record: from a header, from a list, or from the job itself. */
import type { Incoming, LedgerRow } from '@accession/jobs';
import { deletionRow, nothingToDeleteRow } from './decide.ts';
import { deliveredText, type ExistingRecord, savingUnedited } from './existing-record.ts';
import { ambiguity } from './matching.ts';
import { rowFor, skippedRow } from './rows.ts';

export type IncomingDeletion = Extract<Incoming, { kind: 'deletion' | 'removal' | 'withdrawal' }>;

/** What it does, given the records that it may mean. */
export function decideDeletion(incoming: IncomingDeletion, matches: readonly ExistingRecord[]): LedgerRow {
  const [existing, second] = matches;
  if (second) {
    const isByHeader = incoming.kind === 'deletion' && !incoming.listed;
    const common = isByHeader ? `, which all came with ${incoming.name}` : '';
    return rowFor(incoming, 'rejected', `${ambiguity(matches)}${common}; delete them by their ids`);
  }
  if (!existing) return nothingToDeleteRow(incoming);
  const { format, id, text, keys } = existing;
  const row =
    text === null
      ? { ...skippedRow(incoming, 'nothingToDelete', 'it was never loaded, and is no longer kept'), format, id, keys }
      : { ...deletionRow(incoming, { ...existing, text: deliveredText(existing) }), before: text };
  return incoming.kind === 'withdrawal' ? { ...row, reason: incoming.reason } : savingUnedited(row, existing);
}
