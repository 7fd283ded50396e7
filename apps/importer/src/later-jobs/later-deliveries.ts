import { decidesAllRecords, decidesRecord, howUndone, keepsOrder } from '@accession/decisions';
import { isChange, type Job, type Ledger, type Outcome, undoneBy } from '@accession/jobs';
import type { ScratchMaps } from '../scratch-maps.ts';

/** What later deliveries have decided, less what has been undone. */
export interface LaterDecisions {
  /** The id of the last complete delivery, which has decided every record of its source. */
  readonly completeDelivery: string | undefined;
  /** In the order of the jobs, so the last decision about a record is the one that counts. */
  readonly outcomes: AsyncIterable<{ readonly delivery: Job; readonly outcome: Outcome }>;
}

/** Those of the later jobs that have loaded a delivery, and have not been undone wholly. */
export function deliveriesInForce(later: readonly Job[]): Job[] {
  return later.filter(
    (job) =>
      job.origin.kind === 'delivery' && keepsOrder(job) && job.counts.read > 0 && howUndone(job, later) !== 'wholly',
  );
}

export async function laterDecisions(
  ledger: Ledger,
  maps: ScratchMaps,
  { deliveries, undos }: { readonly deliveries: readonly Job[]; readonly undos: readonly Job[] },
): Promise<LaterDecisions> {
  // A reversal has the sequence number of the change that it reverses.
  const reversed = maps.newMap<[job: string, sequence: number], true>();
  const partlyUndone = new Set<string>();
  // The latest undo is read first, since it may have reversed the reversals of an earlier one.
  for (const undo of undos.toReversed()) {
    const undone = undoneBy(undo) ?? '';
    for await (const { status, sequence } of ledger.outcomes(undo.id)) {
      if (!isChange(status) || reversed.get([undo.id, sequence])) continue;
      reversed.set([undone, sequence], true);
      partlyUndone.add(undone);
    }
  }

  async function* outcomes(): LaterDecisions['outcomes'] {
    for (const delivery of deliveries) {
      for await (const outcome of ledger.outcomes(delivery.id)) {
        if (decidesRecord(outcome) && !reversed.get([delivery.id, outcome.sequence])) yield { delivery, outcome };
      }
    }
  }
  const complete = deliveries.findLast((job) => decidesAllRecords(job) && !partlyUndone.has(job.id));
  return { completeDelivery: complete?.id, outcomes: outcomes() };
}
