import { canBeSuperseded, hasOnlyMerged, rowUnderLaterMerge, supersededRow } from '@accession/decisions';
import { type Job, type JobStore, laterJobs } from '@accession/jobs';
import { JobsByMatchKey } from './jobs-by-match-key.ts';
import { deliveriesInForce, laterDecisions } from './later-deliveries.ts';
import { type Overruling, openOverruling } from './overruling.ts';

/** Has a job skip the records of the later deliveries that went ahead of it. Gives `undefined` if none did. */
export async function supersedingOf(job: Job, jobs: JobStore, scratch: string): Promise<Overruling | undefined> {
  const later = canBeSuperseded(job) ? await laterJobs(jobs, job) : [];
  const deliveries = deliveriesInForce(later);
  if (deliveries.length === 0) return undefined;
  const undos = later.filter(({ origin }) => origin.kind === 'undo');

  return openOverruling(scratch, async (maps) => {
    // `onlyMerged` holds if every later delivery has merged into the record, and none has replaced or deleted it.
    const byId = maps.newRecordMap<{ job: string; onlyMerged: boolean }>();
    const deletedByKey = new JobsByMatchKey(maps);
    const { completeDelivery, outcomes } = await laterDecisions(jobs.ledger, maps, { deliveries, undos });
    for await (const { delivery, outcome } of outcomes) {
      const onlyMerged = hasOnlyMerged(delivery, outcome) && (byId.get(outcome)?.onlyMerged ?? true);
      byId.set(outcome, { job: delivery.id, onlyMerged });
      // A record that is not held could be created under another id than the later job deleted it by.
      if (outcome.status === 'deleted' || outcome.because === 'nothingToDelete') deletedByKey.add(outcome, delivery.id);
    }

    return (row) => {
      if (completeDelivery !== undefined) return supersededRow(row, completeDelivery);
      const decided = byId.get(row);
      if (decided?.onlyMerged) return rowUnderLaterMerge(row, decided.job);
      const laterJob = decided?.job ?? deletedByKey.find(row);
      return laterJob === undefined ? row : supersededRow(row, laterJob);
    };
  });
}
