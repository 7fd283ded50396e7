import { changedSince, sourceKey } from '@accession/decisions';
import { dataFolder } from '@accession/disk';
import { isForCatalogue, type JobRequest, liftedGuards, type PredecessorLink } from '@accession/jobs';
import { pause } from '@accession/service';
import { whySourceWaits } from '@accession/sources';
import { type Receipt, type Upload, Uploads } from '@accession/uploads';
import { fingerprintOf } from './queueing/fingerprint.ts';
import { type QueueingAdapters, type QueueingSettings, queueDelivery, sourceNamed } from './queueing/index.ts';
import type { RecordsOptions } from './records-mode.ts';
import { pathBelow, whyRefused, withDefaults } from './request.ts';
import { underProfile } from './under-profile.ts';

const POLL_MS = 200;
const RETRY_MS = 10_000;
const CLEARING_MS = 60 * 60 * 1000;

/** Makes a job of each of the dashboard's uploads, in the order that they came, until the signal fires. */
export async function watchUploads(
  adapters: QueueingAdapters,
  settings: QueueingSettings,
  { request: asked = {}, signal }: RecordsOptions,
): Promise<void> {
  const { log } = adapters;
  const uploads = new Uploads(settings.ACCESSION_DATA);
  /** When to look at each again. For one that has its receipt, that is never. */
  const dueAt = new Map<string, number>();
  /** Why each waits, as far as the log has said. */
  const told = new Map<string, string>();

  const take = async (upload: Upload): Promise<Receipt> => {
    const refusal = whyRefused(requestOf(upload, asked));
    if (refusal) return { refusal };
    const path = uploads.pathOf(upload);
    // Taken first, so that hardly any time passes between the look at the source and the new job.
    const fingerprint = await fingerprintOf(path, signal);
    const wanted = await underProfile(requestOf(upload, asked), {
      data: settings.ACCESSION_DATA,
      paths: [path],
      isPartial: upload.partial,
    });
    const predecessor = { follows: upload.follows, changed: await changeBefore(upload, wanted) };
    const request = predecessor.changed ? { ...wanted, dryRun: true } : wanted;
    const inboxPath = pathBelow(dataFolder(settings.ACCESSION_DATA).inbox, path);
    const delivery = { path, request, fingerprint, predecessor, again: upload.again, jobId: upload.id, inboxPath };
    const { job, repeat } = await queueDelivery(adapters, settings, delivery, { signal });
    return { job: job.id, repeat };
  };

  const changeBefore = async (
    { follows, unlessChanged }: Upload,
    { profile }: JobRequest,
  ): Promise<PredecessorLink['changed']> => {
    const seen = unlessChanged && follows ? await adapters.jobs.get(follows) : undefined;
    return seen && changedSince(seen, await adapters.jobs.list({ source: seen.source, target: seen.target }), profile);
  };

  const mustWait = async (upload: Upload): Promise<boolean> => {
    const source = await sourceNamed(adapters.jobs, upload.source);
    const reason = await whySourceWaits(adapters.jobs, settings.ACCESSION_DATA, source, asked.target);
    if (reason && reason !== told.get(upload.id)) log.error({ delivery: upload.name }, `it waits: ${reason}`);
    if (reason) told.set(upload.id, reason);
    else told.delete(upload.id);
    return reason !== undefined;
  };

  const attempt = async <T>(id: string, work: () => Promise<T>): Promise<T | undefined> => {
    try {
      return await work();
    } catch (error) {
      if (!signal.aborted) log.error({ upload: id, err: error }, 'will be tried again');
      dueAt.set(id, performance.now() + RETRY_MS);
      return undefined;
    }
  };

  const look = async (): Promise<void> => {
    const waiting: Upload[] = [];
    for (const id of await uploads.ids()) {
      if ((dueAt.get(id) ?? 0) > performance.now()) continue;
      dueAt.set(id, Number.POSITIVE_INFINITY);
      const upload = await attempt(id, async () => ((await uploads.receiptOf(id)) ? undefined : uploads.get(id)));
      if (upload) waiting.push(upload);
    }
    // A profile that is mended during this look must not let a later upload pass an earlier one.
    const heldUp = new Set<string>();
    for (const upload of waiting.sort((a, b) => a.createdAt.localeCompare(b.createdAt))) {
      await attempt(upload.id, async () => {
        const source = sourceKey(upload.source);
        if (heldUp.has(source) || (await mustWait(upload))) {
          heldUp.add(source);
          dueAt.delete(upload.id);
          return;
        }
        const receipt = await take(upload);
        await uploads.writeReceipt(upload.id, receipt);
        log.info({ delivery: upload.name, ...receipt }, 'took an upload');
      });
    }
  };

  for (let clearAt = 0; !signal.aborted; await pause(POLL_MS, signal)) {
    try {
      await look();
      if (performance.now() < clearAt) continue;
      clearAt = performance.now() + CLEARING_MS;
      await uploads.removeOld();
      dueAt.clear();
    } catch (error) {
      log.error({ err: error }, 'the uploads in the inbox cannot be looked through');
      await pause(RETRY_MS, signal);
    }
  }
}

/** The user chose what happens to the records. The extractor says where they go, and how soon. */
function requestOf(upload: Upload, { target, priority, operation: usual }: Partial<JobRequest>): JobRequest {
  const { source, replace, complete, encoding, dryRun } = upload;
  const operation = upload.operation === 'UPSERT' && target && !isForCatalogue({ target }) ? usual : upload.operation;
  return withDefaults({
    source,
    target,
    priority,
    operation,
    replace,
    complete,
    allow: liftedGuards(upload),
    encoding,
    dryRun,
  });
}
