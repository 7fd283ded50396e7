/*
 * After its own records, a delivery deletes two kinds of held record: those that a rule has now skipped ("withdrawn"), and,
 * if the delivery is complete, those that it lacks ("absent").
 *
 * The job's outcomes are noted in a scratch map. Then the source is read twice: once to count for the guard on deletions,
 * and once to give the deletions. After a crash all of this is done again, and what was deleted is no longer found.
 */
import {
  type Absence,
  decidesRecord,
  type ExistingRecord,
  keepsOrder,
  mayHideRecords,
  presenceKeyOf,
  whyIncomplete,
} from '@accession/decisions';
import {
  earlierJobs,
  type Job,
  type JobStore,
  laterJobs,
  outstanding,
  type RecordAction,
  requestOf,
} from '@accession/jobs';
import { number001In } from '@accession/records';
import { type RecordMap, ScratchMaps } from '../scratch-maps.ts';
import { DeletionExamples, requireGuardPassed } from './deletion-guard.ts';
import { ExistingRecords, type Stores } from './existing-records.ts';

/** What is noted of a record that needs nothing more. Of one that is withdrawn, the reason is noted. */
const PRESENT = '';

/** The deletions that are left to do, once all of the delivery's records have their outcomes. */
export async function* remainingDeletions(stores: Stores, scratch: string, job: Job): AsyncIterable<RecordAction> {
  const { complete, allow } = requestOf(job);
  if (outstanding(job) !== 0 || !(complete || job.skippedBecause.rule)) return;
  const maps = await ScratchMaps.open(scratch);
  try {
    const seen = maps.newRecordMap<string>();
    const { unidentified, withdrawn } = await noteOutcomes(seen, stores.jobs, job);
    if (!complete && withdrawn === 0) return;
    const existing = await ExistingRecords.of(stores, job.source);
    // A record that has gained a 001, or got another, has an id that does not show it.
    const isAbsent = ({ format, id, keys }: ExistingRecord): boolean =>
      complete &&
      seen.get({ format, id }) === undefined &&
      [id, number001In(keys.match) ?? id].every(
        (name) => seen.get(presenceKeyOf({ format, id: name }, true)) === undefined,
      );

    // Outcomes beyond the total are deletions, so the guards were passed before a crash.
    if (!allow.includes('deletions') && job.counts.read === job.total) {
      const absence = { held: 0, absent: 0, withdrawn: 0, unidentified };
      const examples = new DeletionExamples();
      for await (const record of stores.catalogue.records({ source: job.source })) {
        absence.held += 1;
        if (isAbsent(record)) absence.absent += 1;
        else if (seen.get(record)) absence.withdrawn += 1;
        else continue;
        examples.add(record);
      }
      requireGuardPassed(job, absence, examples, await earlierJobs(stores.jobs, job));
      if (absence.absent + absence.withdrawn === 0 && !(await stores.jobs.unedited.mayHold(job.source))) return;
    }

    // A record that is only withheld does not count for the guard, so it is kept if the delivery may be incomplete.
    const mayForget = allow.includes('deletions') || !whyIncomplete(job, { absent: 0, unidentified });
    let sequence = job.counts.read;
    for await (const record of existing.all()) {
      const { format, id, text } = record;
      const key = { format, id };
      const [reason, number] = [text === null ? undefined : seen.get(key), sequence + 1];
      if (reason) {
        yield { kind: 'withdrawal', sequence: ++sequence, position: { entry: null, number, held: true }, key, reason };
      } else if (isAbsent(record) && (text !== null || mayForget)) {
        seen.set(key, PRESENT);
        yield { kind: 'removal', sequence: ++sequence, position: { entry: null, number, absent: true }, key };
      }
    }
  } finally {
    maps.close();
  }
}

async function noteOutcomes(
  seen: RecordMap<string>,
  jobs: JobStore,
  job: Job,
): Promise<Pick<Absence, 'unidentified' | 'withdrawn'>> {
  const counts = { unidentified: 0, withdrawn: 0 };
  for await (const outcome of jobs.ledger.outcomes(job.id)) {
    const isRejected = outcome.status === 'rejected';
    // A copy that was superseded within the delivery may come after the one that a rule skipped.
    const keepsReason = outcome.status === 'skipped' && !decidesRecord(outcome) && seen.get(outcome);
    if (!keepsReason) seen.set(presenceKeyOf(outcome, isRejected), (outcome.withdraws && outcome.reason) || PRESENT);
    if (mayHideRecords(outcome)) counts.unidentified += 1;
    if (outcome.withdraws) counts.withdrawn += 1;
  }
  // A later job may have gone ahead. What it has loaded is newer than this delivery, and stays too.
  for (const { id } of (await laterJobs(jobs, job)).filter(keepsOrder)) {
    for await (const outcome of jobs.ledger.outcomes(id)) if (decidesRecord(outcome)) seen.set(outcome, PRESENT);
  }
  return counts;
}
