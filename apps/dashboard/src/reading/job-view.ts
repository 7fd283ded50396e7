import { changedSince } from '@accession/decisions';
import {
  type Guard,
  isFinished,
  isForCatalogue,
  type Job,
  type JobStore,
  type Ledger,
  laterJobs,
  type PredecessorLink,
  predecessorLinkOf,
  type Repeat,
  requestOf,
  STOPPED_BY_GUARD,
} from '@accession/jobs';
import { readProfile, SourceWaits } from '@accession/sources';
import type { Dashboard } from '../dashboard.ts';
import { inboxFilesOf } from './inbox.ts';
import { type NamedJob, repeatsOf, type UndoState, undoStateOf } from './jobs.ts';

/** A job, with what has become of it since and what can be done with it now. */
export interface JobView {
  readonly job: NamedJob;
  readonly undone: UndoState;
  readonly repeats: readonly Repeat[];
  readonly hasRejectsFile: boolean;
  readonly stoppedBy: readonly Guard[];
  /** Whether another preview can be made: the job's file is still there, or the job needs no file. */
  readonly canPreviewAgain: boolean;
  /** It is a preview that can be carried out: that of a reapply, or of an upload that is still kept. */
  readonly canLoad: boolean;
  /** The job that was made when someone asked to load this preview: the load, or a second preview. */
  readonly successor: (Job & { readonly undone: UndoState }) | undefined;
  /** The latest preview that was made with one of the guards in `stoppedBy` lifted. */
  readonly liftedPreview: Job | undefined;
  /** The id of the upload that will load this preview, while that upload has no job yet. */
  readonly waitingLoad: string | undefined;
  /** For a preview, what has changed since it was made. */
  readonly changed: PredecessorLink['changed'];
}

/** How a conflict's reason ends, now and in store format 1. */
const LIFTABLE_CONFLICT = /--allow conflicts or --force [a-z ]+$|with --force$/;

export async function viewOfJob(dashboard: Dashboard, job: NamedJob): Promise<JobView> {
  const { jobs, uploads } = dashboard;
  const later = await laterJobs(jobs, job);
  const successors = successorsAmong(dashboard, later, job);
  const successor = successors.findLast((other) => !other.dryRun || predecessorLinkOf(other).changed);
  const isOver = isFinished(job);
  return {
    job,
    undone: undoStateOf(later, job),
    repeats: await repeatsOf(jobs, job),
    hasRejectsFile: isOver && (await hasRejectsFile(jobs.ledger, job)),
    stoppedBy: await guardsThatStopped(jobs, job),
    canPreviewAgain: isOver && (job.origin.kind === 'reapply' || (await inboxFilesOf(dashboard, job)).length > 0),
    canLoad: job.dryRun && (job.origin.kind === 'reapply' || (await uploads.get(job.id)) !== undefined),
    successor: successor && { ...successor, undone: undoStateOf(later, successor) },
    liftedPreview: successors.findLast((other) => requestOf(other).allow.length > requestOf(job).allow.length),
    waitingLoad: successor ? undefined : (await uploads.get(uploads.loadIdOf(job.id)))?.id,
    changed: job.dryRun && isOver ? await whatHasChanged(dashboard, job) : undefined,
  };
}

/** The jobs that were asked for on this job's page. Format 1 stored no link, so its loads are found by their id. */
export function successorsAmong({ uploads }: Dashboard, later: readonly Job[], { id }: Job): Job[] {
  const load = uploads.loadIdOf(id);
  return later.filter((other) => predecessorLinkOf(other).follows === id || other.id === load);
}

export async function whatHasChanged({ jobs, settings }: Dashboard, job: Job): Promise<PredecessorLink['changed']> {
  try {
    const profile = await readProfile(settings.ACCESSION_DATA, job.source);
    return changedSince(job, await jobs.list({ source: job.source, target: job.target }), profile?.stored);
  } catch (error) {
    if (error instanceof SourceWaits) return 'profile';
    throw error;
  }
}

export async function guardsThatStopped({ ledger }: JobStore, job: Job): Promise<Guard[]> {
  if (!isFinished(job) || !['delivery', 'reapply'].includes(job.origin.kind)) return [];
  const guards: Guard[] = [];
  if (await hasConflict(ledger, job)) guards.push('conflicts');
  if (job.skippedBecause.stale) guards.push('stale');
  if (isStoppedByGuard(job)) guards.push('deletions');
  return guards.filter((guard) => !requestOf(job).allow.includes(guard));
}

/** Whether the guard on deletions has ended it. */
export function isStoppedByGuard(job: Job): boolean {
  return isForCatalogue(job) && job.error?.status === STOPPED_BY_GUARD;
}

async function hasConflict(ledger: Ledger, job: Job): Promise<boolean> {
  for await (const { reason } of job.counts.rejected > 0 ? ledger.outcomes(job.id, { statuses: ['rejected'] }) : []) {
    if (LIFTABLE_CONFLICT.test(reason ?? '')) return true;
  }
  return false;
}

/** Some rejections have no record to deliver again: those of an undo, and entries that could not be read. */
async function hasRejectsFile(ledger: Ledger, job: Job): Promise<boolean> {
  if (job.counts.rejected === 0 || job.origin.kind === 'undo') return false;
  for await (const { original } of ledger.rows(job.id, { statuses: ['rejected'] })) if (original) return true;
  return false;
}
