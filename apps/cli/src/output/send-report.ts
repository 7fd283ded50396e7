import { counted, formatCount } from '@accession/config';
import { describeResult } from '@accession/forwarder';
import { RECEIPT_STATUSES } from '@accession/jobs';
import type { JobReceipts, SendResult, ShownReceipt } from '@accession/outgoing';
import { localTime } from './print.ts';

export function sendLines(result: SendResult): string[] {
  const { name, rejected, unknown, allRejected, troubles, error } = result;
  const unshown = rejected + unknown - troubles.length;
  const details = [
    error && `stopped: ${error}`,
    ...troubles.map(({ id, status, reason }) => `${status}: ${id}: ${reason}`),
    troubles.length > 0 && unshown > 0 && `and ${formatCount(unshown)} more`,
    allRejected > 0 &&
      `it has rejected ${counted(allRejected, 'record')} in all; "accession send ${name} --retry" tries again`,
  ];
  return [`${name}: ${describeResult(result)}`, ...details.flatMap((line) => (line ? `  ${line}` : []))];
}

export function jobReceiptsLine(receipts: JobReceipts): string {
  const counts = RECEIPT_STATUSES.filter((status) => receipts[status] > 0);
  const parts = counts.map((status) => `${formatCount(receipts[status])} ${status}`);
  if (receipts.leftOut) parts.push(`${formatCount(receipts.leftOut)} left out`);
  return `at ${receipts.destination}: ${parts.join(', ')}`;
}

export function receiptLine({ destination, action, status, remoteId, reason, at }: ShownReceipt): string {
  const outcome = `${status}${remoteId ? ` as ${remoteId}` : ''}${reason ? `: ${reason}` : ''}`;
  return `at ${destination}, ${localTime(at)}: ${action === 'delete' ? 'deletion ' : ''}${outcome}`;
}
