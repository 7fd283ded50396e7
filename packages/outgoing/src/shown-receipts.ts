import { type JobStore, listFollowers, NO_RECEIPTS, type Receipt, type ReceiptCounts } from '@accession/jobs';
import { outgoingId, type SourcedKey } from './outgoing-id.ts';

/** A destination's name as a follower of the feed is this prefix and its key. */
export const DESTINATION_PREFIX = 'destination ';
const LEFT_OUT = '-left-out';

interface Place {
  readonly destination: string;
  readonly address: string;
}

export interface ShownReceipt extends Place, Pick<Receipt, 'job' | 'action' | 'at'> {
  /** A change is left out where `prefer` has another record sent for its title. The reason names that record. */
  readonly status: Receipt['status'] | 'left out';
  readonly remoteId: string | null;
  readonly reason: string | null;
}

export type JobReceipts = Place & ReceiptCounts & { readonly leftOut?: number };

/** The receipts of what `prefer` leaves out are kept under this key, apart from those that say what the destination has. */
export function leftOutKey(key: string): string {
  return key + LEFT_OUT;
}

/** The name of the note that says under which ids a record's title has been sent, and which record is `preferred` to it. */
export function preferNote(id: string): string {
  return `prefer for ${id}`;
}

/** The record's receipts at all destinations, oldest first. */
export async function receiptsOfRecord(jobs: JobStore, key: SourcedKey): Promise<ShownReceipt[]> {
  const [id, places] = [outgoingId(key), await placesOf(jobs)];
  const [ids, leftOutAt] = [new Set([id]), new Set<string>()];
  for (const destination of places.keys()) {
    const note = await jobs.receipts.note<{ titleIds: string[]; preferred?: string }>(destination, preferNote(id));
    for (const titleId of note?.titleIds ?? []) ids.add(titleId);
    if (note?.preferred) leftOutAt.add(leftOutKey(destination));
  }
  const found = (await Promise.all([...ids].map((one) => jobs.receipts.ofRecord(one))))
    .flat()
    .flatMap((one) => [one, ...(one.receipt.previous ? [{ ...one, receipt: one.receipt.previous }] : [])])
    .filter(({ receipt }) => (receipt.sentFor ?? receipt.id) === id);
  // While a record is left out, that receipt comes last, even if the record's own copy was deleted after it.
  const rank = ({ destination }: { destination: string }): number => Number(leftOutAt.has(destination));
  found.sort((a, b) => rank(a) - rank(b) || a.receipt.at.localeCompare(b.receipt.at));
  return found.map(({ destination, receipt: { job, action, status, at, remoteId = null, reason = null } }) => ({
    ...placeOf(places, destination),
    job,
    action,
    status: destination.endsWith(LEFT_OUT) ? 'left out' : status,
    remoteId,
    reason,
    at,
  }));
}

export async function receiptsOfJob(jobs: JobStore, job: string): Promise<JobReceipts[]> {
  const [places, counts] = [await placesOf(jobs), await jobs.receipts.ofJob(job)];
  const shown = [...new Set([...counts.keys()].map(ownKey))].map((key) => {
    const leftOut = counts.get(leftOutKey(key))?.stored;
    return { ...placeOf(places, key), ...NO_RECEIPTS, ...counts.get(key), ...(leftOut && { leftOut }) };
  });
  return shown.sort((a, b) => a.destination.localeCompare(b.destination));
}

async function placesOf(jobs: JobStore): Promise<Map<string, Place>> {
  const followers = (await listFollowers(jobs)).filter(({ name }) => name.startsWith(DESTINATION_PREFIX));
  return new Map(
    followers.map(({ name, state }) => {
      const { name: destination, address } = state as { name: string; address: string };
      return [name.slice(DESTINATION_PREFIX.length), { destination, address }];
    }),
  );
}

function placeOf(places: ReadonlyMap<string, Place>, key: string): Place {
  return places.get(ownKey(key)) ?? { destination: key, address: '' };
}

function ownKey(key: string): string {
  return key.replace(LEFT_OUT, '');
}
