import type { Queue } from '@accession/queue';
import { Lease } from './lease.ts';
import { queueingLease } from './lease-names.ts';
import { type Job, queueOf } from './model/job.ts';
import { failQueueing, isQueueing } from './model/transitions.ts';
import type { JobStore } from './store.ts';

const LEASE_SECONDS = 30;
const GONE = 410;

/** Whether the job is not yet wholly queued, and nobody is reading it. */
export async function hasDeadReader(jobs: JobStore, job: Job): Promise<boolean> {
  return isQueueing(job) && !(await jobs.leases.isHeld(queueingLease(job.key ?? '')));
}

/** Ends a job whose reader has died, with nothing loaded. It does nothing if someone is reading the job after all. */
export async function failUnread(
  { jobs, queue }: { readonly jobs: JobStore; readonly queue: Queue },
  { id, key }: Job,
  message: string,
): Promise<void> {
  const lease = await Lease.take(jobs.leases, queueingLease(key ?? ''), LEASE_SECONDS);
  if (!lease) return;
  try {
    // Its reader may have made it ready just before it let go.
    const job = await jobs.get(id);
    if (!job || !isQueueing(job)) return;
    await jobs.update(id, (stored) => failQueueing(stored, { status: GONE, message }));
    await queue.remove(queueOf(job, job.operation));
  } finally {
    await lease.release();
  }
}
