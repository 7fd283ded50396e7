import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { BadDelivery, entriesOf } from '@accession/archives';
import { dataFolder } from '@accession/disk';
import {
  failQueueing,
  isFinished,
  isLoaded,
  isQueueing,
  type Job,
  type JobRequest,
  type JobStore,
  jobKey,
  Lease,
  makeReady,
  newJob,
  queueingLease,
  queueOf,
} from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { Queue } from '@accession/queue';
import { DeliveryReader, SCRATCH_SCHEMA } from './delivery-reader.ts';
import { changedWhileRead, type Fingerprint, fingerprintOf } from './fingerprint.ts';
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
  { path, request, again, jobId }: Delivery,
  options: QueueingOptions,
): Promise<Queued> {
  const { jobs } = adapters;
  const fingerprint = await fingerprintOf(path, options.signal);
  const key = jobKey(request, fingerprint.sha256);
  const lease = await Lease.waitFor(jobs.leases, queueingLease(key), settings.LEASE_SECONDS, options.signal);
  try {
    const own = jobId === undefined ? undefined : await jobs.get(jobId);
    const [latest] = own ? [own] : await jobs.list({ key, last: 1 });
    if (latest && !own && !again && (await isLoaded(jobs, latest))) return { job: latest, repeat: true };
    // An interrupted queueing leaves messages behind, also where its job has been aborted since.
    if (latest && isQueueing(latest)) await adapters.queue.remove(queueOf(latest, latest.operation));
    if (own && isFinished(own)) return { job: own, repeat: false };
    let job = latest && !isFinished(latest) ? latest : undefined;
    if (job && !isQueueing(job)) return { job, repeat: false };
    if (!job) {
      job = newJob(request, {
        id: jobId ?? randomUUID(),
        key,
        delivery: basename(path),
        createdAt: new Date().toISOString(),
      });
      await jobs.add(job);
    }
    return { job: await fill(job, { ...adapters, ...options, settings, path, fingerprint, lease }), repeat: false };
  } finally {
    await lease.release();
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
      return await jobs.update(job.id, (stored) =>
        failQueueing(stored, failure, { ...reader.contents, splitterReport: [] }),
      );
    }
    await settleRepeatedIds(reader.items, job);
    await send(job, reader, queueing);
    await lease.renew();
    log.debug({ job: job.id, delivery: job.delivery, records: reader.items.total }, 'queued');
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
  await queue.declare(queueOf(job, job.operation));
  let done = 0;
  for await (const batch of items.batches(BATCH_BYTES)) {
    signal.throwIfAborted();
    await lease.renew();
    await sendItems(queue, job, batch);
    done += batch.length;
    onProgress?.({ step: 'sending', done, total: items.total });
  }
}
