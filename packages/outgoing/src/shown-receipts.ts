import { type JobStore, listFollowers, type Receipt, type ReceiptCounts } from '@accession/jobs';
import { outgoingId, type SourcedKey } from './outgoing-id.ts';

/** A destination follows the feed under this and its key. */
export const DESTINATION_PREFIX = 'destination ';

interface Place {
  readonly destination: string;
  readonly address: string;
}

export interface ShownReceipt extends Place, Pick<Receipt, 'job' | 'action' | 'status' | 'at'> {
  readonly remoteId: string | null;
  readonly reason: string | null;
}

export type JobReceipts = Place & ReceiptCounts;

/** The record's receipts at all destinations, oldest first. */
export async function receiptsOfRecord(jobs: JobStore, key: SourcedKey): Promise<ShownReceipt[]> {
  const placeOf = await places(jobs);
  const shown = (await jobs.receipts.ofRecord(outgoingId(key))).flatMap(({ destination, receipt }) =>
    [receipt, ...(receipt.previous ? [receipt.previous] : [])].map((one) => {
      const { job, action, status, at, remoteId = null, reason = null } = one;
      return { ...placeOf(destination), job, action, status, remoteId, reason, at };
    }),
  );
  return shown.sort((a, b) => a.at.localeCompare(b.at));
}

export async function receiptsOfJob(jobs: JobStore, job: string): Promise<JobReceipts[]> {
  const placeOf = await places(jobs);
  const shown = [...(await jobs.receipts.ofJob(job))].map(([key, counts]) => ({ ...placeOf(key), ...counts }));
  return shown.sort((a, b) => a.destination.localeCompare(b.destination));
}

async function places(jobs: JobStore): Promise<(key: string) => Place> {
  const states = new Map((await listFollowers(jobs)).map(({ name, state }) => [name, state]));
  return (key) => {
    const { name = key, address = '' } = (states.get(DESTINATION_PREFIX + key) ?? {}) as Record<string, string>;
    return { destination: name, address };
  };
}
