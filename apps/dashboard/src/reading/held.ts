import {
  CATALOGUE,
  type HistoryRow,
  isChange,
  type JobStore,
  type LedgerRow,
  searchName,
  type UneditedTexts,
} from '@accession/jobs';
import { receiptsOfRecord, type ShownReceipt, type SourcedKey } from '@accession/outgoing';
import { describe, recordFromText } from '@accession/records';
import type { Listed } from '@accession/search';
import type { Dashboard } from '../dashboard.ts';
import { Refusal } from '../refusal.ts';
import { type NamedJob, withName } from './jobs.ts';
import { waitBrieflyForIndex } from './search.ts';

/** A record that the catalogue holds, with all that is known of it. */
export interface HeldRecord extends SourcedKey, UneditedTexts {
  /** Its last change, with the held text as `after`. */
  readonly row: LedgerRow;
  readonly job: NamedJob | undefined;
  readonly committedAt: string;
  /** The latest at each destination. */
  readonly receipts: readonly ShownReceipt[];
  readonly sameTitle: readonly Listed[];
  /** How many of the latest changes `sameTitle` does not reflect. */
  readonly behind: number;
}

export async function findHeldRecord({ jobs, catalogue, search }: Dashboard, key: SourcedKey): Promise<HeldRecord> {
  const { source, format, id } = key;
  const last = await lastChangeOf(jobs, key);
  if (!last) throw new Refusal(404, `the source "${source}" holds no record "${id}"`);
  if (last.row.status === 'deleted') throw new Refusal(404, `the record "${id}" of "${source}" has been deleted`);
  // Format 1 pruned current versions too, so the text may have to come from the catalogue.
  const after = last.row.after ?? (await (await catalogue?.())?.get(source, [key]))?.[0] ?? undefined;
  const job = await jobs.get(last.job);
  const receipts = await receiptsOfRecord(jobs, key);
  return {
    ...key,
    ...(format === 'marc' && (await jobs.unedited.get(source, [id])).get(id)),
    row: { ...last.row, ...(after && describe(recordFromText(key, after))), after },
    job: job && (await withName(jobs, job)),
    committedAt: last.committedAt,
    receipts: [...new Map(receipts.map((one) => [`${one.destination} ${one.address}`, one])).values()],
    behind: await waitBrieflyForIndex(search),
    sameTitle: await search.sameTitleAs(key),
  };
}

async function lastChangeOf(jobs: JobStore, { source, format, id }: SourcedKey): Promise<HistoryRow | undefined> {
  let last: HistoryRow | undefined;
  for await (const step of jobs.ledger.history(searchName(id))) {
    const { row } = step;
    if (step.source !== source || row.format !== format || row.id !== id || !isChange(row.status)) continue;
    if ((await jobs.get(step.job))?.target === CATALOGUE) last = step;
  }
  return last;
}
