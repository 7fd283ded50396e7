/*
 * A source's jobs take effect in the order that they came. A bulk job therefore waits for the earlier ones. A prio job
 * does not wait, so an earlier job may find that a later one has gone ahead, and then leaves that one's records alone.
 */
import {
  isChange,
  isForCatalogue,
  isRequest,
  type Job,
  type LedgerRow,
  type Outcome,
  requestOf,
  shortId,
} from '@accession/jobs';
import { describe, mergeRdf, recordFromText } from '@accession/records';
import { ABSENT_ALREADY, IDENTICAL } from './decide.ts';
import { abandoned } from './rows.ts';

/** For each job that has to wait, the job that must end first. `unfinished` are a target's jobs, as they came. */
export function waitingJobs(unfinished: readonly Job[]): Map<Job, Job> {
  const [first, waiting] = [new Map<string, Job>(), new Map<Job, Job>()];
  for (const job of unfinished.filter(keepsOrder)) {
    const earlier = first.get(job.source);
    if (!earlier) first.set(job.source, job);
    // An aborted job loads nothing more.
    else if (job.priority === 'bulk' && job.state !== 'ABORT') waiting.set(job, earlier);
  }
  return waiting;
}

/** Whether its place among its source's jobs matters. */
export function keepsOrder(job: Job): boolean {
  return !job.dryRun && !isRequest(job);
}

/** Whether a later job can have decided its records. New records of an outside system have no id yet. */
export function canBeSuperseded(job: Job): boolean {
  return (
    keepsOrder(job) &&
    ['delivery', 'reapply', 'removal'].includes(job.origin.kind) &&
    (isForCatalogue(job) || job.operation !== 'CREATE')
  );
}

/** Whether the job has said how the record should be, also if that is how it was already. */
export function decidesRecord({ status, reason, because }: Outcome): boolean {
  return isChange(status) || because === 'rule' || reason === IDENTICAL || reason === ABSENT_ALREADY;
}

/** A complete delivery decides every record of its source, also those that it lacks. */
export function decidesAllRecords(job: Job): boolean {
  return requestOf(job).complete && job.state === 'DONE';
}

/** Whether the job has decided only some properties of the record, as when an RDF record is merged. */
export function hasOnlyMerged(job: Job, { format, status, reason }: Outcome): boolean {
  const { replace, complete, profile } = requestOf(job);
  const isWhole = replace || complete || profile?.merge === 'replace';
  const isDeletion = status === 'deleted' || reason === ABSENT_ALREADY;
  return format === 'rdf' && job.origin.kind === 'delivery' && !isWhole && !isDeletion;
}

/** After later jobs that only merged, an RDF record still brings the properties that the held one lacks. */
export function rowUnderLaterMerge(row: LedgerRow, laterJob: string): LedgerRow {
  const { status, id, before, after } = row;
  if (status !== 'updated' || id === null || !before || !after) return supersededRow(row, laterJob);
  const { data: filled } = mergeRdf(after, before, { replace: false });
  if (filled === before) return supersededRow(row, laterJob);
  const notes = row.notes.filter(({ kind }) => kind !== 'values-removed');
  return { ...row, ...describe(recordFromText({ format: 'rdf', id }, filled)), notes, after: filled };
}

export function supersededRow(row: LedgerRow, laterJob: string): LedgerRow {
  const reason = `superseded by job ${shortId(laterJob)}, which came later and went ahead`;
  return { ...abandoned(row, 'skipped', reason), because: 'superseded' };
}

/** An undo leaves a record that a later delivery wanted just as it is, also if that changed nothing. */
export function undoConflictRow(row: LedgerRow, laterJob: string): LedgerRow {
  const reason = `conflict: job ${shortId(laterJob)} has confirmed it since, so it is left alone`;
  if (isChange(row.status)) return abandoned(row, 'rejected', reason);
  return row.savesUnedited ? { ...abandoned(row, 'skipped', reason), because: 'superseded' } : row;
}
