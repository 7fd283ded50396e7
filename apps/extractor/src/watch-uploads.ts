import { changedSince, sourceKey } from '@accession/decisions';
import { dataFolder, unlessAbsent } from '@accession/disk';
import { isForCatalogue, type JobRequest, liftedGuards, type PredecessorLink } from '@accession/jobs';
import { pause } from '@accession/service';
import { whySourceWaits } from '@accession/sources';
import { type Receipt, type Upload, Uploads } from '@accession/uploads';
import { fingerprintOf } from './queueing/fingerprint.ts';
import { type QueueingAdapters, type QueueingSettings, queueDelivery, sourceNamed } from './queueing/index.ts';
import type { RecordsOptions } from './records-mode.ts';
import { pathBelow, whyRefused, withDefaults } from './request.ts';
import { underProfile } from './under-profile.ts';

/** Why a source's uploads are not being taken, and when to try again. */
interface Delay {
  readonly until: number;
  /** What the log has said is wrong with its profile. */
  readonly reason?: string;
}

const POLL_MS = 200;
const WRONG_PROFILE_MS = 2000;
const RETRY_MS = 10_000;
const REMOVE_OLD_MS = 60 * 60 * 1000;

/** Makes a job of each of the dashboard's uploads, until the signal fires. */
export async function watchUploads(
  adapters: QueueingAdapters,
  settings: QueueingSettings,
  options: RecordsOptions,
): Promise<void> {
  const { signal } = options;
  const watcher = new UploadWatcher(adapters, settings, options);
  for (let removeAt = 0; !signal.aborted; await pause(POLL_MS, signal)) {
    try {
      await watcher.takeWaiting();
      if (performance.now() < removeAt) continue;
      removeAt = performance.now() + REMOVE_OLD_MS;
      await watcher.removeOld();
    } catch (error) {
      adapters.log.error({ err: error }, 'the uploads in the inbox cannot be looked through');
      await pause(RETRY_MS, signal);
    }
  }
}

/** A source's uploads are taken in the order that they came, or an older record could replace a newer one. */
class UploadWatcher {
  readonly #adapters: QueueingAdapters;
  readonly #settings: QueueingSettings;
  readonly #asked: Partial<JobRequest>;
  readonly #signal: AbortSignal;
  readonly #uploads: Uploads;
  /** When to read each upload's files again, by its id. Once they have been read, that is never. */
  readonly #readAt = new Map<string, number>();
  readonly #waiting = new Map<string, Upload>();
  /** By the source's key. */
  readonly #delays = new Map<string, Delay>();

  constructor(adapters: QueueingAdapters, settings: QueueingSettings, { request = {}, signal }: RecordsOptions) {
    this.#adapters = adapters;
    this.#settings = settings;
    this.#asked = request;
    this.#signal = signal;
    this.#uploads = new Uploads(settings.ACCESSION_DATA);
  }

  async takeWaiting(): Promise<void> {
    await this.#readNew();
    // One time serves for all, so that a delay cannot run out between an upload and a later one of its source.
    const now = performance.now();
    for (const upload of [...this.#waiting.values()].sort((a, b) => a.createdAt.localeCompare(b.createdAt))) {
      const source = sourceKey(upload.source);
      const earlier = this.#delays.get(source);
      if (earlier && earlier.until > now) continue;
      const delay = await this.#takeOrDelay(upload, earlier).catch(
        (error): Delay => ({ until: this.#retryTimeAfter(error, upload.id) }),
      );
      if (delay) this.#delays.set(source, delay);
      else {
        this.#delays.delete(source);
        this.#waiting.delete(upload.id);
      }
    }
  }

  async removeOld(): Promise<void> {
    await this.#uploads.removeOld();
    this.#readAt.clear();
  }

  async #readNew(): Promise<void> {
    for (const id of await this.#uploads.ids()) {
      if ((this.#readAt.get(id) ?? 0) > performance.now()) continue;
      try {
        const upload = await this.#ifWaiting(id);
        if (upload) this.#waiting.set(id, upload);
        this.#readAt.set(id, Number.POSITIVE_INFINITY);
      } catch (error) {
        this.#readAt.set(id, this.#retryTimeAfter(error, id));
      }
    }
  }

  async #ifWaiting(id: string): Promise<Upload | undefined> {
    return (await this.#uploads.receiptOf(id)) ? undefined : this.#uploads.get(id);
  }

  async #takeOrDelay(upload: Upload, earlier: Delay | undefined): Promise<Delay | undefined> {
    const { jobs, log } = this.#adapters;
    // Another extractor may have taken it meanwhile.
    if (!(await this.#ifWaiting(upload.id))) return undefined;
    const source = await sourceNamed(jobs, upload.source);
    const reason = await whySourceWaits(jobs, this.#settings.ACCESSION_DATA, source, this.#asked.target);
    if (reason !== undefined) {
      if (reason !== earlier?.reason) log.error({ delivery: upload.name }, `it waits: ${reason}`);
      return { until: performance.now() + WRONG_PROFILE_MS, reason };
    }
    const receipt = await this.#makeJob(upload);
    await this.#uploads.writeReceipt(upload.id, receipt);
    log.info({ delivery: upload.name, ...receipt }, 'took an upload');
    return undefined;
  }

  async #makeJob(upload: Upload): Promise<Receipt> {
    const { ACCESSION_DATA: data } = this.#settings;
    const asked = requestOf(upload, this.#asked);
    const refusal = whyRefused(asked);
    if (refusal) return { refusal };
    const path = this.#uploads.pathOf(upload);
    // The file is hashed first, so that hardly any time passes between the look at the source and the new job.
    const fingerprint = await fingerprintOf(path, this.#signal).catch(unlessAbsent);
    if (!fingerprint) {
      const job = await this.#adapters.jobs.get(upload.id);
      return job ? { job: job.id, repeat: false } : { refusal: 'its file is no longer in the inbox' };
    }
    const wanted = await underProfile(asked, { data, paths: [path], isPartial: upload.partial });
    const predecessor = { follows: upload.follows, changed: await this.#changeSincePreview(upload, wanted) };
    const request = predecessor.changed ? { ...wanted, dryRun: true } : wanted;
    const inboxPath = pathBelow(dataFolder(data).inbox, path);
    const delivery = { path, request, fingerprint, predecessor, again: upload.again, jobId: upload.id, inboxPath };
    const { job, repeat } = await queueDelivery(this.#adapters, this.#settings, delivery, { signal: this.#signal });
    return { job: job.id, repeat };
  }

  async #changeSincePreview(
    { follows, unlessChanged }: Upload,
    { profile }: JobRequest,
  ): Promise<PredecessorLink['changed']> {
    const { jobs } = this.#adapters;
    const seen = unlessChanged && follows ? await jobs.get(follows) : undefined;
    return seen && changedSince(seen, await jobs.list({ source: seen.source, target: seen.target }), profile);
  }

  #retryTimeAfter(error: unknown, id: string): number {
    if (!this.#signal.aborted) this.#adapters.log.error({ upload: id, err: error }, 'will be tried again');
    return performance.now() + RETRY_MS;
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
