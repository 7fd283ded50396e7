import { CATALOGUE, isChange, Lease, type Outcome, sourceLease } from '@accession/jobs';
import type { RecordKey } from '@accession/records';
import type { Stores } from './out-of-step.ts';

/** Takes each source's lease in turn, so the other sources go on loading. */
export async function reindexOutdated(stores: Stores, leaseSeconds: number, signal: AbortSignal): Promise<void> {
  for (const source of await stores.catalogue.outdatedSources()) {
    const name = sourceLease({ source, target: CATALOGUE });
    const lease = await Lease.waitFor(stores.jobs.leases, name, leaseSeconds, signal);
    await reindexSource(stores, source, signal).finally(() => lease.release());
  }
}

/** Indexes a source by today's mapping of MARC. The caller holds the source's lease. */
export async function reindexSource({ jobs, catalogue }: Stores, source: string, signal: AbortSignal): Promise<void> {
  const { planned } = (await jobs.ledger.marks(source)).get(source) ?? {};
  const outcomes = planned ? await jobs.ledger.outcomesOfStep(source, planned.step) : [];
  await catalogue.reindex(source, outcomes.filter(changesRecord), signal);
}

function changesRecord(outcome: Outcome): outcome is Outcome & RecordKey {
  return isChange(outcome.status) && outcome.format !== null && outcome.id !== null;
}
