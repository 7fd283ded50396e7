/* Deletions that come without a record: from a header, from a list, or from the job itself. */
import type { Incoming, LedgerRow } from '@accession/jobs';
import { deletion, nothingToDelete } from './decide.ts';
import { deliveredText, type Known, savingUnedited } from './known.ts';
import { ambiguity } from './matching.ts';
import { rowFor, skippedRow } from './rows.ts';

export type IncomingDeletion = Extract<Incoming, { kind: 'deletion' | 'removal' | 'withdrawal' }>;

/** What it does, given the records that it may mean. */
export function decideDeletion(incoming: IncomingDeletion, matches: readonly Known[]): LedgerRow {
  const [known, second] = matches;
  if (second) {
    const isByHeader = incoming.kind === 'deletion' && !incoming.listed;
    const common = isByHeader ? `, which all came with ${incoming.name}` : '';
    return rowFor(incoming, 'rejected', `${ambiguity(matches)}${common}; delete them by their ids`);
  }
  if (!known) return nothingToDelete(incoming);
  const { format, id, text, keys } = known;
  const row =
    text === null
      ? { ...skippedRow(incoming, 'nothingToDelete', 'it was never loaded, and is no longer kept'), format, id, keys }
      : { ...deletion(incoming, { ...known, text: deliveredText(known) }), before: text };
  return incoming.kind === 'withdrawal' ? { ...row, reason: incoming.reason } : savingUnedited(row, known);
}
