import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { BadDelivery, entriesOf } from '@accession/archives';
import { isLoaded } from '@accession/decisions';
import { dataFolder } from '@accession/disk';
import {
  claimReading,
  failQueueing,
  GIVEN_UP,
  isFinished,
  isQueueing,
  type Job,
  type JobRequest,
  type JobStore,
  jobKey,
  Lease,
  laterJobs,
  leavePart,
  MOST_BREAKS,
  makeReady,
  NO_CONTENTS,
  newJob,
  queueingLease,
  queueOf,
  requestOf,
} from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { Queue } from '@accession/queue';
import { isBug } from '@accession/service';
import { DeliveryReader, SCRATCH_SCHEMA } from './delivery-reader.ts';
import { changedWhileRead, type Fingerprint, fingerprintOf } from './fingerprint.ts';
import { inboxIdentity } from './inbox-identity.ts';
import { settleRepeatedIds } from './repeated-ids.ts';
import { Scratch } from './scratch.ts';
import { sendItems } from './send-items.ts';
import type { QueueingSettings } from './settings.ts';

export interface QueueingAdapters {
  readonly jobs: JobStore;
  readonly queue: Queue;
  readonly log: Logger;
}

export interface Delivery {
  readonly path: string;
  readonly request: JobRequest;
  /** Makes a new job even if this one was loaded before. */
  readonly again: boolean;
  /** The id for its job. If that job is there already, it is the one that is resumed or given, whatever its state. */
  readonly jobId?: string;
  /** Where it lies below `inbox/`, if it is taken from there. */
  readonly inboxPath?: string | undefined;
}

export interface QueueingProgress {
  /** Reading counts the bytes of the delivery's file, and sending counts records. */
  readonly step: 'reading' | 'sending';
  readonly done: number;
  readonly total: number;
}

export interface QueueingOptions {
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: QueueingProgress) => void;
  /** A person has just asked for it, so it is read however often its reading has broken off. */
  readonly insists?: boolean;
}

export interface Queued {
  readonly job: Job;
  /** The delivery was loaded before, by this job, and nothing was queued now. */
  readonly repeat: boolean;
}

interface Queueing extends QueueingAdapters, QueueingOptions {
  readonly settings: QueueingSettings;
  readonly path: string;
  readonly fingerprint: Fingerprint;
  readonly lease: Lease;
}

const BATCH_BYTES = 4 << 20;
const UNPROCESSABLE = 422;

/**
 * Turns one delivery into one job. A bad delivery gives a job in ERROR. A fault of the stores, or the signal,
 * throws and leaves the job QUEUEING, for the next call to start over.
 */
export async function queueDelivery(
  adapters: QueueingAdapters,
  settings: QueueingSettings,
  { path, request, again, jobId, inboxPath }: Delivery,
  options: QueueingOptions,
): Promise<Queued> {
  const { jobs } = adapters;
  const fingerprint = await fingerprintOf(path, options.signal);
  const key = jobKey(request, fingerprint.sha256);
  const lease = await Lease.waitFor(jobs.leases, queueingLease(key), settings.LEASE_SECONDS, options.signal);
  try {
    const own = jobId === undefined ? undefined : await jobs.get(jobId);
    const [latest] = own ? [own] : await jobs.list({ key, last: 1 });
    if (latest && !own && !again) {
      if (isLoaded(latest, await laterJobs(jobs, latest))) return { job: latest, repeat: true };
      // Its file is still in the inbox, and would break every extractor that starts.
      if (latest.error?.status === GIVEN_UP && latest.total === 0 && !options.insists)
        return { job: latest, repeat: false };
    }
    // An interrupted queueing leaves messages behind, also where its job has been aborted since.
    if (latest && isQueueing(latest)) await adapters.queue.remove(queueOf(latest, latest.operation));
    if (own && isFinished(own)) return { job: own, repeat: false };
    let job = latest && !isFinished(latest) ? latest : undefined;
    if (job && !isQueueing(job)) return { job, repeat: false };
    const { replace, complete, force } = request;
    const origin = {
      kind: 'delivery',
      name: basename(path),
      inboxPath,
      inbox: inboxPath && (await inboxIdentity(settings.ACCESSION_DATA)),
      replace,
      complete,
      force,
      ...NO_CONTENTS,
    } as const;
    job ??= await jobs.add(
      newJob(request, origin, { id: jobId ?? randomUUID(), key, createdAt: new Date().toISOString() }),
    );
    return { job: await attempt(job, { ...adapters, ...options, settings, path, fingerprint, lease }), repeat: false };
  } finally {
    await lease.release();
  }
}

/** A death while reading counts as a break, and so does an error that the delivery itself may have caused. */
async function attempt({ id, operation }: Job, queueing: Queueing): Promise<Job> {
  const { jobs, lease, path, insists } = queueing;
  const job = await jobs.update(id, (stored) => claimReading(stored, lease.holder));
  if (!insists && (job.parts[operation]?.breaks ?? 0) >= MOST_BREAKS) {
    const message = `${basename(path)} was given up, since its reading broke off ${MOST_BREAKS} times in a row; "accession run" tries it once more`;
    return jobs.update(id, (stored) => failQueueing(stored, { status: GIVEN_UP, message }));
  }
  try {
    return await fill(job, queueing);
  } catch (error) {
    // If this fails, the worst that follows is a break too many.
    if (!isBug(error)) await jobs.update(id, (stored) => leavePart(stored, operation, lease.holder)).catch(() => {});
    throw error;
  }
}

/** Nothing is sent until all is read, so a bad delivery leaves nothing in a queue. */
async function fill(job: Job, queueing: Queueing): Promise<Job> {
  const { jobs, log, settings, path, lease, signal } = queueing;
  const scratch = await Scratch.open(dataFolder(settings.ACCESSION_DATA).scratch, SCRATCH_SCHEMA, signal);
  const reader = new DeliveryReader(basename(path), scratch, settings);
  try {
    const message = await read(reader, queueing);
    if (message) {
      await lease.renew();
      const failure = { status: UNPROCESSABLE, message };
      return await jobs.update(job.id, (stored) => failQueueing(stored, failure, reader.contents));
    }
    await settleRepeatedIds(reader.items, requestOf(job));
    await send(job, reader, queueing);
    await lease.renew();
    log.debug({ job: job.id, delivery: basename(path), records: reader.items.total }, 'queued');
    return await jobs.update(job.id, (stored) => makeReady(stored, reader.items.total, reader.contents));
  } finally {
    await scratch.close();
  }
}

/** Gives what is wrong with the delivery, if anything is. */
async function read(reader: DeliveryReader, queueing: Queueing): Promise<string | undefined> {
  const { settings, path, fingerprint, signal } = queueing;
  const onProgress = (done: number): void => queueing.onProgress?.({ step: 'reading', done, total: fingerprint.size });
  let damage: string | undefined;
  try {
    await reader.read(entriesOf(path, { settings, openNested: true, signal, onProgress }));
  } catch (error) {
    if (!(error instanceof BadDelivery)) throw error;
    damage = error.message;
  }
  const name = basename(path);
  if (!(await fingerprint.holds())) return changedWhileRead(path).message;
  if (damage || reader.items.total > 0) return damage;
  return `${name} holds no records: ${whatItHolds(name, fingerprint.size, reader)}`;
}

function whatItHolds(name: string, size: number, { contents }: DeliveryReader): string {
  const { ignored, ignoredNames } = contents.entries;
  if (size === 0 || ignored === 0) return 'it is empty';
  if (ignored === 1 && ignoredNames[0] === name) return 'expected MARC or RDF, or an archive of such files';
  const named = ignoredNames.slice(0, 3);
  const more = ignored > named.length ? ` and ${(ignored - named.length).toLocaleString('en')} more` : '';
  return `expected MARC or RDF, but found none in ${named.join(', ')}${more}`;
}

async function send(job: Job, { items }: DeliveryReader, queueing: Queueing): Promise<void> {
  const { queue, lease, signal, onProgress } = queueing;
  await queue.declare(queueOf(job, job.operation), { isOurs: true });
  let done = 0;
  for await (const batch of items.batches(BATCH_BYTES)) {
    signal.throwIfAborted();
    await lease.renew();
    await sendItems(queue, job, batch);
    done += batch.length;
    onProgress?.({ step: 'sending', done, total: items.total });
  }
}
