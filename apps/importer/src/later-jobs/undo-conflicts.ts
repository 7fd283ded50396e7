import { undoConflictRow } from '@accession/decisions';
import { type Job, type JobStore, type Ledger, laterJobs, undoneBy } from '@accession/jobs';
import type { ScratchMaps } from '../scratch-maps.ts';
import { JobsByMatchKey } from './jobs-by-match-key.ts';
import { deliveriesInForce, laterDecisions } from './later-deliveries.ts';
import { type Overruling, openOverruling } from './overruling.ts';

/**
 * Has an undo leave alone the records that deliveries have confirmed since the job that it undoes. Nor may it bring back
 * a record that another undo has brought back under another id. Gives `undefined` if there are no such jobs.
 */
export async function undoConflictsOf(undo: Job, jobs: JobStore, scratch: string): Promise<Overruling | undefined> {
  const undone = await jobs.get(undoneBy(undo) ?? '');
  if (!undone) return undefined;
  const later = await laterJobs(jobs, undone);
  const deliveries = deliveriesInForce(later);
  const undos = later.filter((other) => other.origin.kind === 'undo' && undoneBy(other) !== undone.id);
  if (deliveries.length + undos.length === 0) return undefined;

  return openOverruling(scratch, async (maps) => {
    const byId = maps.newRecordMap<string>();
    const byKey = await recordsBroughtBack(jobs.ledger, maps, undos);
    const { completeDelivery, outcomes } = await laterDecisions(jobs.ledger, maps, { deliveries, undos });
    for await (const { delivery, outcome } of outcomes) {
      byId.set(outcome, delivery.id);
      byKey.add(outcome, delivery.id);
    }

    return (row) => {
      const laterJob = completeDelivery ?? byId.get(row) ?? byKey.find(row);
      return laterJob === undefined ? row : undoConflictRow(row, laterJob);
    };
  });
}

/** The records that these undos have created, and that no later one of them has deleted. */
async function recordsBroughtBack(ledger: Ledger, maps: ScratchMaps, undos: readonly Job[]): Promise<JobsByMatchKey> {
  const broughtBack = new JobsByMatchKey(maps);
  const deleted = maps.newRecordMap<true>();
  for (const undo of undos.toReversed()) {
    for await (const outcome of ledger.outcomes(undo.id)) {
      if (outcome.status === 'deleted') deleted.set(outcome, true);
      if (outcome.status === 'created' && !deleted.get(outcome)) broughtBack.add(outcome, undo.id);
    }
  }
  return broughtBack;
}
