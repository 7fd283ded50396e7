import { BadDelivery } from '@accession/archives';
import {
  claimReading,
  endQueueing,
  failQueueing,
  GIVEN_UP,
  type Job,
  type JobStore,
  type Lease,
  leavePart,
  MOST_BREAKS,
  makeReady,
  nameOf,
  type QueueingProgress,
  queueOf,
  UNREADABLE,
} from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { Queue } from '@accession/queue';
import { isBug } from '@accession/service';
import { DeliveryReader, type Reading } from './delivery-reader.ts';
import { changedWhileRead, type Fingerprint } from './fingerprint.ts';
import { ProgressNotes } from './progress-notes.ts';
import { sendItems } from './send-items.ts';

export type { QueueingProgress };

export interface QueueingAdapters {
  readonly jobs: JobStore;
  readonly queue: Queue;
  readonly log: Logger;
  /** Known where the importer runs in the same process. */
  readonly target?: { readonly address?: string };
}

export interface QueueingOptions {
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: QueueingProgress) => void;
  /** A person has just asked for it, so it is read however often its reading has broken off. */
  readonly insists?: boolean;
}

interface Queueing extends QueueingAdapters, QueueingOptions, Reading {
  readonly fingerprint: Fingerprint;
  readonly lease: Lease;
}

const BATCH_BYTES = 4 << 20;

/**
 * Reads a job's delivery, queues its records and makes it ready. A death on the way counts as a break, and so does an
 * error that the delivery itself may have caused.
 */
export async function fillJob({ id, operation }: Job, queueing: Queueing): Promise<Job> {
  const { jobs, lease, insists } = queueing;
  const job = await jobs.update(id, (stored) => claimReading(stored, lease.holder));
  if (!insists && (job.parts[operation]?.breaks ?? 0) >= MOST_BREAKS) {
    const message = `${nameOf(job)} was given up, since its reading broke off ${MOST_BREAKS} times in a row; "accession run" tries it once more`;
    return jobs.update(id, (stored) => failQueueing(stored, { status: GIVEN_UP, message }));
  }
  try {
    return await fillUnlessAborted(job, queueing);
  } catch (error) {
    // If this fails, the worst that follows is a break too many.
    if (!isBug(error)) await jobs.update(id, (stored) => leavePart(stored, operation, lease.holder)).catch(() => {});
    throw error;
  }
}

/** Whether the job failed in its reading, and a new one would fail in the same words. */
export async function failsAsBefore(job: Job, reading: Reading & Pick<Queueing, 'fingerprint'>): Promise<boolean> {
  if (job.error?.status !== UNREADABLE) return false;
  const reader = await DeliveryReader.open(reading);
  try {
    return (await readAndCheck(nameOf(job), reader, reading)) === job.error.message;
  } finally {
    await reader.close();
  }
}

async function fillUnlessAborted(job: Job, queueing: Queueing): Promise<Job> {
  const { jobs, queue, log } = queueing;
  const notes = new ProgressNotes(jobs, job.id, log);
  const onProgress = (progress: QueueingProgress): void => {
    notes.latest = progress;
    queueing.onProgress?.(progress);
  };
  try {
    return await readAndSend(job, {
      ...queueing,
      onProgress,
      signal: AbortSignal.any([queueing.signal, notes.jobAborted]),
    });
  } catch (error) {
    if (!notes.jobAborted.aborted) throw error;
    await queue.remove(queueOf(job, job.operation));
    return await jobs.update(job.id, endQueueing);
  } finally {
    await notes.close();
  }
}

/** Nothing is sent until all is read, so a bad delivery leaves nothing in a queue. */
async function readAndSend(job: Job, queueing: Queueing): Promise<Job> {
  const { jobs, log, lease } = queueing;
  const reader = await DeliveryReader.open(queueing);
  try {
    const message = await readAndCheck(nameOf(job), reader, queueing);
    if (message) {
      await lease.renew();
      const failure = { status: UNREADABLE, message };
      return await jobs.update(job.id, (stored) => failQueueing(stored, failure, reader.contents));
    }
    await send(job, reader, queueing);
    await lease.renew();
    log.debug({ job: job.id, delivery: nameOf(job), records: reader.items.total }, 'queued');
    return await jobs.update(job.id, (stored) => makeReady(stored, reader.items.total, reader.contents));
  } finally {
    await reader.close();
  }
}

/** Reads the whole delivery, and gives what is wrong with it, if anything is. */
async function readAndCheck(
  name: string,
  reader: DeliveryReader,
  { fingerprint, onProgress }: Pick<Queueing, 'fingerprint' | 'onProgress'>,
): Promise<string | undefined> {
  let damage: string | undefined;
  try {
    await reader.read((done) => onProgress?.({ step: 'reading', done, total: fingerprint.size }));
  } catch (error) {
    if (!(error instanceof BadDelivery)) throw error;
    damage = error.message;
  }
  if (!(await fingerprint.holds())) return changedWhileRead(name).message;
  if (damage || reader.saysNothing || reader.contents.isIgnored || reader.items.total > reader.unread.count)
    return damage;
  return `${name} holds no records: ${whatItHolds(name, fingerprint.size, reader)}`;
}

function whatItHolds(name: string, size: number, { contents, unread }: DeliveryReader): string {
  const { ignored, ignoredNames } = contents.entries;
  if (size > 0 && unread.count > 0) return unread.reason;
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
