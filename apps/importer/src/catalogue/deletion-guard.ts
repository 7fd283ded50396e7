import { type Absence, deliveredText, type ExistingRecord, whyKeepAbsent } from '@accession/decisions';
import { type Job, JobFailed, MOST_NAMED, type Spared, STOPPED_BY_GUARD } from '@accession/jobs';
import { describe, recordFromText } from '@accession/records';

const MOST_CHARACTERS = 300;

/** The first of the records that a job would delete, for the page of the job if the guard stops it. */
export class DeletionExamples {
  readonly first: Spared['first'][number][] = [];

  add(record: ExistingRecord): void {
    if (this.first.length === MOST_NAMED) return;
    const { title } = describe(recordFromText(record, deliveredText(record)));
    this.first.push({ id: shortened(record.id), title: title === undefined ? null : shortened(title) });
  }
}

/** Fails the job unless the guard on deletions lets it go on. */
export function requireGuardPassed(
  job: Job,
  absence: Absence,
  { first }: DeletionExamples,
  earlier: readonly Job[] = [],
): void {
  const message = whyKeepAbsent(job, absence, earlier);
  const spared = { count: absence.absent + absence.withdrawn, first };
  if (message) throw new JobFailed({ status: STOPPED_BY_GUARD, message, spared });
}

function shortened(text: string): string {
  return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS).toWellFormed()}…` : text;
}
