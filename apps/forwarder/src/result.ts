import { formatCount } from '@accession/config';
import type { SendResult } from '@accession/outgoing';
import type { Destination } from './destination-file.ts';

export const MOST_TROUBLES = 5;
export const DELETED_AS = { delete: 'deleted', suppress: 'suppressed', leave: 'left in place' } as const;

export function emptyResult({ name, adapter }: Pick<Destination, 'name'> & Partial<Destination>): SendResult {
  const { address = '', deletes = 'delete' } = adapter ?? {};
  const counts = { stored: 0, rejected: 0, unknown: 0, behind: 0, created: 0, updated: 0, deleted: 0, leftOut: 0 };
  return {
    name,
    ...counts,
    address,
    deletedAs: DELETED_AS[deletes],
    allRejected: 0,
    troubles: [],
    error: null,
    needsConsent: false,
  };
}

export function describeResult(result: SendResult): string {
  const { stored, created, updated, deleted, deletedAs, rejected, unknown, leftOut, behind } = result;
  const kinds = describeNumbers({ created, updated, [deletedAs]: deleted });
  const others = describeNumbers({ rejected, unknown, 'left out': leftOut, 'still to send': behind });
  const parts = [stored > 0 && `${formatCount(stored)} stored (${kinds})`, others].filter(Boolean);
  return parts.join(', ') || (result.error ? 'nothing was sent' : 'up to date');
}

/** Adds up two sends to one destination. */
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
