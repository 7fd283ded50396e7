import {
  type Absence,
  hadLastWord,
  isBlind,
  type Known,
  keepsOrder,
  presenceOf,
  whyIncomplete,
  whyKeepAbsent,
} from '@accession/decisions';
import {
  earlierJobs,
  type Job,
  JobFailed,
  type JobStore,
  laterJobs,
  outstanding,
  requestOf,
  STOPPED_BY_GUARD,
  type Visit,
} from '@accession/jobs';
import { number001In } from '@accession/records';
import { RecordKeys } from '../record-keys.ts';
import { KnownRecords, type Stores } from './known.ts';
import { FirstToGo } from './spared.ts';

/** What is noted of a record that needs nothing more. Of one that is withdrawn, the reason is noted. */
const PRESENT = '';

/**
 * The deletions that a delivery still owes, once all its records have their outcomes: of the held records that its rules
 * have skipped and, if it is complete, of those that it lacks.
 */
export async function* deletionsOwed(stores: Stores, scratch: string, job: Job): AsyncIterable<Visit> {
  const { complete, allow } = requestOf(job);
  if (outstanding(job) !== 0 || !(complete || job.skippedBecause.rule)) return;
  const seen = await RecordKeys.open(scratch);
  try {
    const { blind, withdrawn } = await noteOutcomes(seen, stores.jobs, job);
    if (!complete && withdrawn === 0) return;
    const known = await KnownRecords.of(stores, job.source);
    // A record that has gained a 001, or got another, has an id that does not show it.
    const isAbsent = ({ format, id, keys }: Known): boolean =>
      complete &&
      seen.get({ format, id }) === undefined &&
      [id, number001In(keys.match) ?? id].every(
        (name) => seen.get(presenceOf({ format, id: name }, true)) === undefined,
      );

    // Outcomes beyond the total are deletions, so the guards were passed before a crash.
    if (!allow.includes('deletions') && job.counts.read === job.total) {
      const absence = { held: 0, absent: 0, withdrawn: 0, blind };
      const going = new FirstToGo();
      for await (const record of stores.catalogue.records({ source: job.source })) {
        absence.held += 1;
        if (isAbsent(record)) absence.absent += 1;
        else if (seen.get(record)) absence.withdrawn += 1;
        else continue;
        going.add(record);
      }
      requirePassed(job, absence, going, await earlierJobs(stores.jobs, job));
      if (absence.absent + absence.withdrawn === 0 && !(await stores.jobs.unedited.mayHold(job.source))) return;
    }

    const mayForget = allow.includes('deletions') || !whyIncomplete(job, { absent: 0, blind });
    let sequence = job.counts.read;
    for await (const record of known.all()) {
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
    seen.close();
  }
}

/** Fails the job unless the guard on deletions lets it go on. */
export function requirePassed(job: Job, absence: Absence, { first }: FirstToGo, earlier: readonly Job[] = []): void {
  const message = whyKeepAbsent(job, absence, earlier);
  const spared = { count: absence.absent + absence.withdrawn, first };
  if (message) throw new JobFailed({ status: STOPPED_BY_GUARD, message, spared });
}

async function noteOutcomes(seen: RecordKeys, jobs: JobStore, job: Job): Promise<Pick<Absence, 'blind' | 'withdrawn'>> {
  const counts = { blind: 0, withdrawn: 0 };
  for await (const outcome of jobs.ledger.outcomes(job.id)) {
    const isRejected = outcome.status === 'rejected';
    // A copy that was superseded within the delivery may come after the one that a rule skipped.
    const keepsReason = outcome.status === 'skipped' && !hadLastWord(outcome) && seen.get(outcome);
    if (!keepsReason) seen.set(presenceOf(outcome, isRejected), (outcome.withdraws && outcome.reason) || PRESENT);
    if (isBlind(outcome)) counts.blind += 1;
    if (outcome.withdraws) counts.withdrawn += 1;
  }
  // A later job may have gone ahead. What it has loaded is newer than this delivery, and stays too.
  for (const { id } of (await laterJobs(jobs, job)).filter(keepsOrder)) {
    for await (const outcome of jobs.ledger.outcomes(id)) if (hadLastWord(outcome)) seen.set(outcome, PRESENT);
  }
  return counts;
}
