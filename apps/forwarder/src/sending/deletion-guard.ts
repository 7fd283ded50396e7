/* One wrong line in a destination's file can empty a library system, so a send that deletes much waits for a person. */
import { counted, formatCount } from '@accession/config';
import type { Receipts } from '@accession/jobs';
import type { Destination } from '../destination-file.ts';
import { DELETED_AS } from '../result.ts';
import type { Step } from './planner.ts';

export interface DeletionConsent {
  readonly allowDeletions?: boolean | undefined;
  /** So many deletions have been seen in a preview, and are allowed. */
  readonly mostDeletions?: number | undefined;
}

const MOST_THAT_MAY_GO = 1 / 5;

export async function countDeletions(
  deletions: AsyncIterable<Step> | Iterable<Step>,
): Promise<{ steps: number; needingConsent: number }> {
  const count = { steps: 0, needingConsent: 0 };
  for await (const { does, last } of deletions) {
    count.steps += 1;
    const wasAllowedBefore = last?.action === 'delete' && last.status === 'unknown';
    if (does === 'send' && last?.isHeld && !wasAllowedBefore) count.needingConsent += 1;
  }
  return count;
}

/** Gives `undefined` if the send may go ahead. */
export async function objectionToDeletions(
  deletions: number,
  { name, key, adapter: { deletes = 'delete' } }: Destination,
  receipts: Pick<Receipts, 'count'>,
  { allowDeletions, mostDeletions = 0 }: DeletionConsent,
): Promise<string | undefined> {
  if (deletions <= mostDeletions || allowDeletions || deletes === 'leave') return undefined;
  const held = await receipts.count(key, 'held');
  if (deletions <= held * MOST_THAT_MAY_GO) return undefined;
  return (
    `${formatCount(deletions)} of its ${counted(held, 'record')} would be ${DELETED_AS[deletes]}, which is more ` +
    `than a fifth, so nothing is sent until you run "accession send ${name} --allow deletions"`
  );
}
