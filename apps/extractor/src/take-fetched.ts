import { sourceKey } from '@accession/decisions';
import { dataFolder, FolderWatch } from '@accession/disk';
import { type JobRequest, Lease, requestOf } from '@accession/jobs';
import { messageOf, pause } from '@accession/service';
import { SourceWaits } from '@accession/sources';
import {
  type Fetched,
  FetchedDeliveries,
  pathsOfFetched,
  receiptOfFetched,
  writeReceiptOfFetched,
} from '@accession/uploads';
import type { QueueingOptions } from './queueing/fill-job.ts';
import { type Queued, type QueueingAdapters, type QueueingSettings, queueDelivery } from './queueing/index.ts';
import type { RecordsOptions } from './records-mode.ts';
import { pathBelow, whyRefused, withDefaults } from './request.ts';
import { underProfile } from './under-profile.ts';

const POLL_MS = 500;
const RETRY_MS = 5000;

/**
 * Makes the job of a fetched delivery, or gives the job that it has. The source's earlier deliveries must have been
 * taken.
 */
export async function takeFetched(
  adapters: QueueingAdapters,
  settings: QueueingSettings,
  fetched: Fetched,
  options: QueueingOptions & { readonly request?: Partial<JobRequest> | undefined },
): Promise<Queued> {
  const { jobs } = adapters;
  const { id: jobId, source, isPartial, again, allow, replace } = fetched;
  const data = settings.ACCESSION_DATA;
  const name = `taking fetched ${sourceKey(source)}`;
  const lease = await Lease.waitFor(jobs.leases, name, settings.LEASE_SECONDS, options.signal);
  try {
    const receipt = await receiptOfFetched(fetched);
    const job = receipt && (await jobs.get(receipt.job));
    if (job) return { job, repeat: receipt.repeat };

    const { target, operation, priority, dryRun } = options.request ?? {};
    const asked = withDefaults({ target, operation, priority, dryRun, source, allow, replace });
    const refusal = whyRefused(asked);
    if (refusal) throw new SourceWaits(refusal);
    const paths = pathsOfFetched(fetched);
    const [path = '', ...togetherWith] = paths;
    // A job that has begun has its own copy of the profile, and need not wait for today's.
    const begun = await jobs.get(jobId);
    const request = begun ? requestOf(begun) : await underProfile(asked, { data, paths, isPartial });
    const delivery = { path, togetherWith, request, again, jobId, inboxPath: pathBelow(dataFolder(data).inbox, path) };
    const queued = await queueDelivery(adapters, settings, delivery, options);
    await writeReceiptOfFetched(fetched, { job: queued.job.id, repeat: queued.repeat });
    return queued;
  } finally {
    await lease.release();
  }
}

/** Makes a job of each fetched delivery, in each source's order, until the signal fires. */
export async function watchFetched(
  adapters: QueueingAdapters,
  settings: QueueingSettings,
  { request, signal }: RecordsOptions,
): Promise<void> {
  const { log } = adapters;
  const faults = new Map<string, { readonly reason: string; readonly dueAt: number }>();
  // The fetcher writes on the same machine, so events tell of nearly everything.
  const folders = new FolderWatch({ comparedAtOnce: 40 });
  /** The sources that may have a delivery to take, by their folders. */
  const toCheck = new Map<string, FetchedDeliveries>();

  const attempt = async (folder: string, work: () => Promise<void>): Promise<void> => {
    if ((faults.get(folder)?.dueAt ?? 0) > performance.now()) return;
    try {
      await work();
      faults.delete(folder);
    } catch (error) {
      const reason = messageOf(error);
      if (!signal.aborted && reason !== faults.get(folder)?.reason) log.error({ folder }, `it waits: ${reason}`);
      faults.set(folder, { reason, dueAt: performance.now() + RETRY_MS });
    }
  };

  const takeWaiting = async (deliveries: FetchedDeliveries): Promise<void> => {
    const hasPending = await deliveries.hasPending();
    for (const fetched of await deliveries.waiting()) {
      const { job, repeat } = await takeFetched(adapters, settings, fetched, { request, signal });
      log.info({ source: job.source, job: job.id, repeat }, 'took a fetched delivery');
    }
    if (!hasPending) toCheck.delete(deliveries.folder);
  };

  const findSources = async (): Promise<void> => {
    folders.note(FetchedDeliveries.folderOfAll(settings.ACCESSION_DATA));
    for (const deliveries of await FetchedDeliveries.ofAllSources(settings.ACCESSION_DATA)) {
      if (folders.note(deliveries.folder)) toCheck.set(deliveries.folder, deliveries);
    }
  };

  for (; !signal.aborted; await pause(POLL_MS, signal)) {
    if (folders.isDue()) await attempt(dataFolder(settings.ACCESSION_DATA).inbox, findSources);
    for (const [folder, deliveries] of toCheck) await attempt(folder, () => takeWaiting(deliveries));
  }
  folders.close();
}
