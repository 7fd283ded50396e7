import { isChange, type Outcome } from '@accession/jobs';
import type { RecordKey } from '@accession/records';
import type { Stores } from './standing.ts';

/** Indexes a source by today's mapping of MARC. The caller holds the source's lease. */
export async function reindexSource({ jobs, catalogue }: Stores, source: string, signal: AbortSignal): Promise<void> {
  const { planned } = (await jobs.ledger.marks(source)).get(source) ?? {};
  const outcomes = planned ? await jobs.ledger.outcomesOfStep(source, planned.step) : [];
  await catalogue.reindex(source, outcomes.filter(changesRecord), signal);
}

function changesRecord(outcome: Outcome): outcome is Outcome & RecordKey {
  return isChange(outcome.status) && outcome.format !== null && outcome.id !== null;
}
