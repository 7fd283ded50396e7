import { isForCatalogue, isRequest, type Job, queueOf, type Work } from './model/job.ts';

/** While the catalogue is being rebuilt or compared under this lease, importers take no further work for it. */
export const PAIRING_LEASE = 'pairing the catalogue';

/** While an export holds this lease, importers begin no further bulk job for the catalogue. */
export const STILL_CATALOGUE_LEASE = 'still catalogue';

/** The lease under which the job with this key is read and queued. */
export function queueingLease(key: string): string {
  return `delivery ${key}`;
}

/** The lease under which a source's records are changed in a target. */
export function sourceLease(job: Pick<Job, 'source' | 'target'>): string {
  return `source:${job.source}${isForCatalogue(job) ? '' : ` in ${job.target}`}`;
}

/**
 * The lease under which a part is loaded. Usually that is the source's lease, since a plan is right only while nobody
 * else changes the source's records. Two kinds of job need only a lease on their own part: a dry run, which changes
 * nothing, and a request, whose sender decides the order.
 */
export function loadingLease({ job, part }: Work): string {
  return job.dryRun || isRequest(job) ? `part:${queueOf(job, part)}` : sourceLease(job);
}
