/*
 * Running the same command twice must stay harmless, and a file that is really delivered again must load.
 *
 * So a delivery is a repeat if a job with its key is done and not undone, and nothing has changed the source since. Given
 * to `run`, it is a repeat also after such changes, unless it is complete or another file has come under its name.
 */
import {
  deliveryOf,
  effectCount,
  isFinished,
  isForCatalogue,
  type Job,
  type JobRequest,
  jobKey,
  requestOf,
} from '@accession/jobs';
import { keepsOrder } from './order.ts';
import { howUndone } from './undo.ts';

/** A delivery as it is handed in. */
export interface HandedDelivery {
  readonly request: JobRequest;
  readonly sha256: string;
  readonly name: string;
  /** By `run`, where a script may name the same files every night. */
  readonly byCommand: boolean;
  /** As one of a folder's files, whose RDF must not clash with the others'. */
  readonly inFolder: boolean;
  /** That of the outside system that it is for, if that is known here. */
  readonly address?: string | undefined;
}

export interface Repeated {
  readonly job: Job;
  readonly sourceHasChanged: boolean;
}

/** The job that makes this delivery a repeat, if there is one. `jobs` are of its source and target, as they came. */
export function repeatedJob(handed: HandedDelivery, jobs: readonly Job[]): Repeated | undefined {
  const key = jobKey({ ...handed.request, dryRun: false }, handed.sha256);
  const real = jobs.filter(keepsOrder);
  for (const job of real.filter((other) => other.key === key).reverse()) {
    const later = real.filter(({ number }) => number > job.number);
    const clashed = job.origin.kind === 'delivery' && job.origin.clashedInFolder && !handed.inFolder;
    if (job.state !== 'DONE' || clashed || !isSameSystem(job, handed) || howUndone(job, later) !== 'not') continue;
    if (!later.some((other) => effectCount(other) > 0 || !isFinished(other))) return { job, sourceHasChanged: false };
    const isLastOfName = [job, ...later].findLast((other) => deliveryOf(other) === handed.name) === job;
    if (handed.byCommand && !handed.request.complete && isLastOfName) return { job, sourceHasChanged: true };
  }
  return undefined;
}

/** Whether the delivery's records would be made a second time if they were sent again. */
export function wouldDouble({ target, operation }: JobRequest): boolean {
  return !isForCatalogue({ target }) && operation === 'CREATE';
}

/**
 * The job that has created records from the same bytes in the same outside system, or is about to, whatever its source
 * and flags. `jobs` are all of that target.
 */
export function doublingJob(handed: HandedDelivery, jobs: readonly Job[]): Job | undefined {
  return jobs.findLast((job) => {
    if (!keepsOrder(job) || !wouldDouble(requestOf(job)) || job.key !== jobKey(requestOf(job), handed.sha256))
      return false;
    // An unfinished job goes to wherever its next importer is pointed.
    return !isFinished(job) || (job.counts.created + job.counts.unknown > 0 && isSameSystem(job, handed));
  });
}

/** An address that is not known is taken for the same, since that sends nothing. */
function isSameSystem({ origin }: Job, { address }: HandedDelivery): boolean {
  return address === undefined || origin.kind !== 'delivery' || (origin.addresses?.includes(address) ?? true);
}
