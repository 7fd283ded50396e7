import { mkdir, stat } from 'node:fs/promises';
import { type ArchiveSettings, BadDelivery, entriesOf } from '@accession/archives';
import { dataFolder } from '@accession/disk';
import { type JobRequest, type JobStore, noteLeftInInbox } from '@accession/jobs';
import { statIfThere } from './deliveries/find.ts';
import type { Intake } from './deliveries/intake.ts';
import { type Handler, NotYet, type Result } from './deliveries/take.ts';
import { watch } from './deliveries/watch.ts';
import { type QueueingAdapters, type QueueingSettings, queueDelivery } from './queueing/index.ts';
import { orderKeyOf, pathBelow, requestFor } from './request.ts';
import type { InboxSettings } from './settings.ts';
import { underProfile } from './under-profile.ts';

export interface RecordsOptions {
  /**
   * Anything that is left out has the default of a plain import into the catalogue. The source is then the inbox
   * subfolder.
   */
  readonly request?: Partial<JobRequest>;
  readonly again?: boolean;
  readonly signal: AbortSignal;
}

const STILL_MS = 60_000;

/** Makes one job of each delivery. */
export function recordsMode(adapters: QueueingAdapters, settings: QueueingSettings, options: RecordsOptions): Handler {
  const { request: asked = {}, again = false, signal } = options;
  return async (path) => {
    const { inbox } = dataFolder(settings.ACCESSION_DATA);
    const request = await underProfile(requestFor(path, inbox, asked), {
      data: settings.ACCESSION_DATA,
      paths: [path],
    });
    const delivery = { path, request, again, inboxPath: pathBelow(inbox, path) };
    if (delivery.request.complete && (await mayStillGrow(path, settings, signal))) throw new NotYet();
    const { job, repeat } = await queueDelivery(adapters, settings, delivery, { signal });
    if (job.error) throw new BadDelivery(job.error.message);
    if (job.state === 'ABORT') return { summary: `its job ${job.id} was aborted`, someRejected: false };
    const summary = repeat
      ? `loaded before, by job ${job.id}, so nothing was loaded now`
      : `${job.total} queued as job ${job.id}`;
    return { summary, someRejected: false };
  };
}

/** A file that is refused has no job, so the dashboard learns of it in this way. */
export function noteWhatIsLeft(jobs: JobStore, inbox: string): Intake['onLeft'] {
  return async (file, reason) => {
    const [path, stats] = [pathBelow(inbox, file), await statIfThere(file).catch(() => undefined)];
    if (path && stats) await noteLeftInInbox(jobs, { path, size: stats.size, modifiedMs: stats.mtimeMs, reason });
  };
}

/** Makes a job of each delivery that comes into the data folder's inbox, until the signal fires. */
export async function watchInbox(
  adapters: QueueingAdapters,
  settings: InboxSettings,
  options: RecordsOptions & { readonly onResult?: (result: Result) => void },
): Promise<void> {
  const { inbox, root } = dataFolder(settings.ACCESSION_DATA);
  await mkdir(inbox, { recursive: true });
  const handle = recordsMode(adapters, settings, options);
  const intake = { ...options, paths: [inbox], data: root, handle, leaseSeconds: settings.LEASE_SECONDS };
  const sourceOf = (path: string): string => orderKeyOf(path, inbox, options.request);
  const onLeft = noteWhatIsLeft(adapters.jobs, inbox);
  await watch({ ...intake, sourceOf, onLeft, log: adapters.log }, settings.WATCH_SETTLE_SECONDS);
}

/**
 * Whether the file has no end mark and was written to in the last minute. An archive shows when it is cut short. A bare
 * file or a `.Z` does not, and as a complete delivery it would delete the records that have yet to come.
 */
async function mayStillGrow(path: string, settings: ArchiveSettings, signal: AbortSignal): Promise<boolean> {
  if (Math.abs(Date.now() - (await stat(path)).mtimeMs) >= STILL_MS) return false;
  try {
    for await (const entry of entriesOf(path, { settings, openNested: false, signal })) return !entry.hasEndMark;
  } catch (error) {
    if (!(error instanceof BadDelivery)) throw error;
  }
  return false;
}
