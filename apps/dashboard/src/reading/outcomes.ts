import type { Job, Ledger, LedgerRow, Outcome, Status } from '@accession/jobs';
import { Refusal } from '../refusal.ts';

export interface OutcomeQuery {
  readonly status: Status | undefined;
  readonly after: number;
  readonly limit: number;
}

export interface OutcomeList extends OutcomeQuery {
  readonly outcomes: readonly Outcome[];
  /** The `after` of the next page, if there is one. */
  readonly next: number | null;
}

/** Pages go by sequence number, so the last of a large job costs no more than the first. */
export async function listOutcomes(ledger: Ledger, job: Job, query: OutcomeQuery): Promise<OutcomeList> {
  const { status, after, limit } = query;
  const outcomes: Outcome[] = [];
  const there = job.counts[status ?? 'read'];
  for await (const outcome of there === 0 ? [] : ledger.outcomes(job.id, { statuses: status && [status], after })) {
    if (outcomes.length === limit) return { ...query, outcomes, next: outcomes.at(-1)?.sequence ?? null };
    if (outcomes.push(outcome) === there) break;
  }
  return { ...query, outcomes, next: null };
}

/**
 * Finds the `after` of the page that ends with the sequence number `last`. The ledger can only be read forwards, so it
 * starts further and further back until it has a full page.
 */
export async function startOfPage(ledger: Ledger, job: Job, query: OutcomeQuery, last: number): Promise<number> {
  const { status, limit } = query;
  for (let span = 2 * limit; ; span *= 8) {
    const after = Math.max(0, last - span);
    const found: number[] = [];
    for await (const { sequence } of ledger.outcomes(job.id, { statuses: status && [status], after })) {
      if (sequence > last) break;
      if (found.push(sequence) > limit + 1) found.shift();
    }
    if (found.length > limit) return found[0] ?? 0;
    if (after === 0) return 0;
  }
}

export async function findRow(ledger: Ledger, job: Job, sequence: number): Promise<LedgerRow> {
  for await (const row of ledger.rows(job.id, { after: sequence - 1 })) {
    if (row.sequence === sequence) return row;
    break;
  }
  throw new Refusal(404, `the job has no outcome for record ${sequence}`);
}
