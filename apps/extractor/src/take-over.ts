import { join } from 'node:path';
import { BadDelivery } from '@accession/archives';
import { dataFolder, unlessAbsent } from '@accession/disk';
import { failUnread, hasDeadReader, type Job, jobKey, requestOf } from '@accession/jobs';
import { pause, untilDone } from '@accession/service';
import { fetchedAt, Uploads } from '@accession/uploads';
import { type Handled, takeDelivery } from './deliveries/take.ts';
import { fingerprintOf } from './queueing/fingerprint.ts';
import { inboxIdentity } from './queueing/inbox-identity.ts';
import { type QueueingAdapters, type QueueingSettings, queueDelivery } from './queueing/index.ts';
import { takeFetched } from './take-fetched.ts';

const LOOK_EVERY_MS = 5000;

/** Goes on with an inbox job whose reader has died, or fails it if its file is no longer what it was. */
export async function takeOverJob(
  adapters: QueueingAdapters,
  settings: QueueingSettings,
  job: Job,
  signal: AbortSignal,
): Promise<void> {
  const { inbox } = dataFolder(settings.ACCESSION_DATA);
  if (job.origin.kind !== 'delivery' || job.origin.inboxPath === undefined) return;
  const fetched = await fetchedAt(settings.ACCESSION_DATA, job.origin.inboxPath);
  if (fetched) return void (await takeFetched(adapters, settings, fetched, { request: requestOf(job), signal }));
  const [path, request] = [join(inbox, job.origin.inboxPath), requestOf(job)];
  const fingerprint = await fingerprintOf(path, signal).catch(unlessAbsent);
  if (!fingerprint || jobKey(request, fingerprint.sha256) !== job.key) {
    // If the job came from another data folder, its file may still be there.
    if (job.origin.inbox !== (await inboxIdentity(settings.ACCESSION_DATA))) return;
    return failUnread(
      adapters,
      job,
      'its reading broke off, and its file has changed or gone since; nothing was loaded',
    );
  }

  const resume = async (): Promise<Handled> => {
    const delivery = { path, request, fingerprint, again: false, jobId: job.id };
    const queued = await queueDelivery(adapters, settings, delivery, { signal });
    if (queued.job.error) throw new BadDelivery(queued.job.error.message);
    return { summary: `queued as job ${job.id}`, someRejected: false };
  };
  // An upload stays where it is. Any other file is renamed, or it would be taken again after the later jobs.
  if (await new Uploads(settings.ACCESSION_DATA).get(job.id)) await resume().catch(unlessBadDelivery);
  else await takeDelivery(path, resume, settings.LEASE_SECONDS);
}

/** Takes over each job whose extractor has died while reading it, until the signal fires. */
export function watchDeadReaders(
  adapters: QueueingAdapters,
  settings: QueueingSettings,
  signal: AbortSignal,
): Promise<void> {
  const { jobs, log } = adapters;
  return untilDone('looking for jobs whose reading broke off', { log, signal }, async () => {
    for (await pause(LOOK_EVERY_MS, signal); !signal.aborted; await pause(LOOK_EVERY_MS, signal)) {
      for (const job of await jobs.list({ unfinished: true })) {
        if (await hasDeadReader(jobs, job)) await takeOverJob(adapters, settings, job, signal);
      }
    }
  });
}

function unlessBadDelivery(error: unknown): void {
  if (!(error instanceof BadDelivery)) throw error;
}
