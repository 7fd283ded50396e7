import { formatCount } from '@accession/config';
import type { ReceiptCounts } from '@accession/jobs';

/** What one send did, or in a dry run would do. `unknown` also counts what earlier sends have left unknown. */
export interface SendResult extends ReceiptCounts {
  readonly name: string;
  readonly address: string;
  /** Records that are still to be sent. */
  readonly behind: number;
  /** What the stored records did there. */
  readonly created: number;
  readonly updated: number;
  readonly deleted: number;
  /** The word for the last. */
  readonly deletedAs: 'deleted' | 'suppressed' | 'left in place';
  /** Records of its sources that it does not take, or that its rules skip. */
  readonly leftOut: number;
  /** The records whose last change it has rejected, in this send or an earlier one. */
  readonly allRejected: number;
  /** The first few rejected and unknown records. */
  readonly troubles: readonly { readonly id: string; readonly status: string; readonly reason: string }[];
  /** Why it stopped early. */
  readonly error: string | null;
  /** Trying again will not help until someone gives `--allow deletions`. */
  readonly needsConsent: boolean;
}

export const MOST_TROUBLES = 5;

export function describeResult(result: SendResult): string {
  const { stored, created, updated, deleted, deletedAs, rejected, unknown, leftOut, behind } = result;
  const kinds = describeNumbers({ created, updated, [deletedAs]: deleted });
  const others = describeNumbers({ rejected, unknown, 'left out': leftOut, 'still to send': behind });
  const parts = [stored > 0 && `${formatCount(stored)} stored (${kinds})`, others].filter(Boolean);
  return parts.join(', ') || (result.error ? 'nothing was sent' : 'up to date');
}

/** Two sends to one destination, as one. */
export function joinResults(earlier: SendResult | undefined, later: SendResult): SendResult {
  if (!earlier) return later;
  const summed = ['stored', 'rejected', 'created', 'updated', 'deleted', 'leftOut'] as const;
  const sums = Object.fromEntries(summed.map((key) => [key, earlier[key] + later[key]]));
  const troubles = [...earlier.troubles.filter(({ status }) => status === 'rejected'), ...later.troubles];
  return { ...later, ...sums, troubles: troubles.slice(0, MOST_TROUBLES) };
}

function describeNumbers(numbers: Readonly<Record<string, number>>): string {
  const named = Object.entries(numbers).filter(([, count]) => count > 0);
  return named.map(([word, count]) => `${formatCount(count)} ${word}`).join(', ');
}
