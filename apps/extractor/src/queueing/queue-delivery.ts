import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { sourceMeant } from '@accession/decisions';
import {
  type DeliveryOrigin,
  isFinished,
  isQueueing,
  type Job,
  type JobRequest,
  type JobStore,
  jobKey,
  Lease,
  NO_CONTENTS,
  newJob,
  type PredecessorLink,
  queueingLease,
  queueOf,
  requestOf,
} from '@accession/jobs';
import { requireUnchangedId } from '@accession/sources';
import { earlierJob, goesOnWith, type Queued } from './earlier-job.ts';
import { failsAsBefore, fillJob, type QueueingAdapters, type QueueingOptions } from './fill-job.ts';
import { type Fingerprint, fingerprintOfAll } from './fingerprint.ts';
import type { FolderRecords } from './folder-records.ts';
import { inboxIdentity } from './inbox-identity.ts';
import type { QueueingSettings } from './settings.ts';

export interface Delivery {
  readonly path: string;
  /** Further files, which make one delivery with the first. */
  readonly togetherWith?: readonly string[];
  readonly request: JobRequest;
  /** That of its files, if the caller has taken it already. */
  readonly fingerprint?: Fingerprint;
  /** Makes a new job even if this one was loaded before. */
  readonly again: boolean;
  /** The id for its job. If that job is there already, it is the one that is resumed or given, whatever its state. */
  readonly jobId?: string;
  readonly predecessor?: PredecessorLink;
  /** Where it lies below `inbox/`, if it is taken from there. */
  readonly inboxPath?: string | undefined;
  /** Set where it is one of a folder's files, which nobody has put in order. */
  readonly folder?: FolderRecords | undefined;
}

/**
 * Turns one delivery into one job. A bad delivery gives a job in ERROR. A fault of the stores, or the signal,
 * throws and leaves the job QUEUEING, for the next call to start over.
 */
export async function queueDelivery(
  adapters: QueueingAdapters,
  settings: QueueingSettings,
  delivery: Delivery,
  options: QueueingOptions,
): Promise<Queued> {
  const { jobs, target } = adapters;
  const { path, togetherWith = [], again, jobId, folder } = delivery;
  const { signal, insists = false } = options;
  const paths = [path, ...togetherWith];
  // A job that is there already goes on under the profile that it began with.
  const begun = jobId === undefined ? undefined : await jobs.get(jobId);
  const source = begun?.source ?? (await sourceNamed(jobs, delivery.request.source));
  const request = begun ? requestOf(begun) : { ...delivery.request, source };
  if (!begun) await requireUnchangedId(jobs, request);
  const fingerprint = delivery.fingerprint ?? (await fingerprintOfAll(paths, signal));
  const reading = { paths, request, settings, signal, folder };
  const key = jobKey(request, fingerprint.sha256);
  const lease = await Lease.waitFor(jobs.leases, queueingLease(key), settings.LEASE_SECONDS, signal);
  try {
    const { latest, resumed } = await jobsBefore(adapters, key, jobId);
    const origin = await originOf(delivery, settings);
    const how = { name: origin.name, byCommand: insists, inFolder: folder !== undefined, address: target?.address };
    const handed = { ...how, request, sha256: fingerprint.sha256 };
    const withoutReading = (answer: Queued): Queued => {
      folder?.passOver(reading);
      return answer;
    };
    const afterReading = async (job: Job): Promise<Queued> => ({
      job: await fillJob(job, { ...adapters, ...options, ...reading, fingerprint, lease }),
      repeat: false,
    });

    if (resumed && isQueueing(resumed) && !isFinished(resumed)) return await afterReading(resumed);
    if (resumed) return withoutReading({ job: resumed, repeat: false });
    const earlier = !again && (await earlierJob(jobs, handed, latest));
    if (earlier) return withoutReading(earlier);
    // A broken file stays in the inbox, and is read again at each start, since a limit may have been raised.
    const isLeftOver = !again && !insists && jobId === undefined && latest && isFrom(latest, origin);
    if (isLeftOver && (await failsAsBefore(latest, { ...reading, fingerprint }))) return { job: latest, repeat: false };
    const identity = { id: jobId ?? randomUUID(), key, createdAt: new Date().toISOString() };
    return await afterReading(await jobs.add(newJob(request, origin, identity)));
  } finally {
    await lease.release();
  }
}

export async function sourceNamed(jobs: JobStore, name: string): Promise<string> {
  const isKnown = (await jobs.list({ source: name, real: true, last: 1 })).length > 0;
  return isKnown ? name : sourceMeant(name, await jobs.sources());
}

/** The last job with this key, or the one with this id, and whether the delivery goes on with it. */
async function jobsBefore(
  { jobs, queue }: QueueingAdapters,
  key: string,
  jobId: string | undefined,
): Promise<{ readonly latest?: Job; readonly resumed?: Job }> {
  const own = jobId === undefined ? undefined : await jobs.get(jobId);
  const latest = own ?? (await jobs.list({ key, last: 1 }))[0];
  if (!latest) return {};
  // An interrupted queueing leaves messages behind, also where its job has been aborted since.
  if (isQueueing(latest)) await queue.remove(queueOf(latest, latest.operation));
  if (own || (await goesOnWith(jobs, latest))) return { latest, resumed: latest };
  return { latest };
}

function isFrom({ origin }: Job, { inboxPath }: DeliveryOrigin): boolean {
  return inboxPath !== undefined && origin.kind === 'delivery' && origin.inboxPath === inboxPath;
}

async function originOf(delivery: Delivery, settings: QueueingSettings): Promise<DeliveryOrigin> {
  const { path, togetherWith = [], inboxPath } = delivery;
  const { replace, complete, allow, encoding, profile } = delivery.request;
  return {
    kind: 'delivery',
    name: basename(path) + (togetherWith.length > 0 ? ` and ${togetherWith.length} more` : ''),
    inboxPath,
    inbox: inboxPath && (await inboxIdentity(settings.ACCESSION_DATA)),
    maxRecordBytes: settings.MAX_RECORD_BYTES,
    ...{ replace, complete, allow, encoding, profile },
    ...delivery.predecessor,
    ...NO_CONTENTS,
  };
}
