import type { Catalogue } from '@accession/catalogue';
import { deletionOfAbsent, hadLastWord, isBlind, keepsOrder, presenceOf, whyKeepAbsent } from '@accession/decisions';
import { type Job, JobFailed, type JobStore, laterJobs, outstanding, type Reversal, requestOf } from '@accession/jobs';
import type { RecordKey } from '@accession/records';
import { RecordKeys } from '../record-keys.ts';

interface Stores {
  readonly jobs: JobStore;
  readonly catalogue: Catalogue;
  readonly scratch: string;
}

const CONFLICT = 409;

/** The deletions that a complete delivery still owes, once all its records have their outcomes. */
export async function* absentFrom({ jobs, catalogue, scratch }: Stores, job: Job): AsyncIterable<Reversal> {
  if (outstanding(job) !== 0) return;
  const present = await RecordKeys.open(scratch);
  try {
    const absence = { held: 0, absent: 0, blind: 0 };
    for await (const outcome of jobs.ledger.outcomes(job.id)) {
      present.set(presenceOf(outcome, outcome.status === 'rejected'), job.id);
      if (isBlind(outcome)) absence.blind += 1;
    }
    // A later job may have gone ahead. What it has loaded is newer than this delivery, and stays too.
    for (const { id } of (await laterJobs(jobs, job)).filter(keepsOrder)) {
      for await (const outcome of jobs.ledger.outcomes(id)) if (hadLastWord(outcome)) present.set(outcome, id);
    }
    const isAbsent = (key: RecordKey): boolean => !present.get(key) && !present.get(presenceOf(key, true));
    const held = (): ReturnType<Catalogue['records']> => catalogue.records({ source: job.source });

    // Outcomes beyond the total are deletions, so the guards were passed before a crash.
    if (!requestOf(job).allow.includes('deletions') && job.counts.read === job.total) {
      for await (const record of held()) {
        absence.held += 1;
        if (isAbsent(record)) absence.absent += 1;
      }
      const message = whyKeepAbsent(job, absence);
      if (message) throw new JobFailed({ status: CONFLICT, message });
      if (absence.absent === 0) return;
    }

    let sequence = job.counts.read;
    for await (const { format, id, text } of held()) {
      if (isAbsent({ format, id })) yield deletionOfAbsent(++sequence, { format, id }, text);
    }
  } finally {
    present.close();
  }
}
