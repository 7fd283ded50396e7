import { dataFolder } from '@accession/disk';
import { type Failure, type Job, type JobStore, LeaseLost, openParts, queueOf } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { type Queue, QueueBusy } from '@accession/queue';
import { writeRejectsFile } from '@accession/rejects';
import { pause } from '@accession/service';
import { Agenda, type LeasedWork } from './agenda.ts';
import { chunksOf } from './chunks.ts';
import { ClaimedPart } from './claimed-part.ts';
import { EmptyQueues } from './empty-queues.ts';
import type { OnChunk } from './metrics.ts';
import { isOffline } from './offline-period.ts';
import type { ImportSettings } from './settings.ts';
import { JobFailed, type Target, TargetUnavailable } from './target.ts';

export interface ImportAdapters {
  readonly jobs: JobStore;
  readonly queue: Queue;
  readonly target: Target;
  readonly log: Logger;
  readonly onChunk?: OnChunk;
}

export interface ImportOptions {
  /** Stops the importer once the chunk in flight is committed. */
  readonly signal: AbortSignal;
  /** Takes only these jobs, and returns when none is left. Without it, the importer stays. */
  readonly only?: (job: Job) => boolean;
  /** Called after each chunk, whose commit may still be under way, and when a part has ended. */
  readonly onProgress?: (job: Job) => void;
}

const WAIT_AFTER_FAULT_MS = 1000;
const FAULTS_BEFORE_GIVING_UP = 3;

/** Loads ready jobs into the target, holding one lease at a time. */
export function importJobs(adapters: ImportAdapters, settings: ImportSettings, options: ImportOptions): Promise<void> {
  return new Importer(adapters, settings, options).run();
}

class Importer {
  readonly #adapters: ImportAdapters;
  readonly #settings: ImportSettings;
  readonly #options: ImportOptions;
  readonly #agenda: Agenda;
  readonly #emptyQueues: EmptyQueues;
  #faultsInARow = 0;

  constructor(adapters: ImportAdapters, settings: ImportSettings, options: ImportOptions) {
    this.#adapters = adapters;
    this.#settings = settings;
    this.#options = options;
    this.#agenda = new Agenda(adapters, settings, options.only ?? (() => true));
    this.#emptyQueues = new EmptyQueues(settings.MESSAGE_WAIT_TIME);
  }

  async run(): Promise<void> {
    const { signal, only } = this.#options;
    while (!signal.aborted) {
      const open = await this.#agenda.list();
      if (only && open.length === 0) return;
      let work = this.#mayStartChunk() ? await this.#agenda.take(open) : undefined;
      if (!work) await pause(this.#settings.POLL_WAIT_TIME, signal);
      while (work) work = await this.#workOn(work);
    }
  }

  /** Gives the prio work that it made way for, if any. */
  async #workOn(work: LeasedWork): Promise<LeasedWork | undefined> {
    let next: LeasedWork | undefined;
    try {
      for (const begun of await this.#agenda.begunBeside(work))
        await ClaimedPart.claim(this.#adapters, work.lease, begun);
      next = await this.#loadPart(work);
    } catch (error) {
      this.#agenda.putOff(work, this.#waitAfter(error, work.job));
    } finally {
      if (next?.lease !== work.lease) await work.lease.release();
    }
    return next;
  }

  async #loadPart(work: LeasedWork): Promise<LeasedWork | undefined> {
    const claimed = await ClaimedPart.claim(this.#adapters, work.lease, work);
    const mayLoad = (): boolean => this.#mayStartChunk(claimed);
    let failure: Failure | undefined;
    try {
      for await (const { records, loaded } of chunksOf(this.#adapters, claimed)) {
        for (let left = records; left.length > 0; left = await claimed.loadChunk(left, mayLoad)) {
          if (mayLoad()) continue;
          await claimed.settled();
          return undefined;
        }
        await loaded();
        this.#faultsInARow = 0;
        this.#options.onProgress?.(claimed.job);
        const ahead = await this.#agenda.aheadOf(work);
        if (ahead.length === 0) continue;
        // This comes before the lease, so that a slow commit does not keep other importers from the prio job.
        await claimed.settled();
        const prio = await this.#agenda.take(ahead, work.lease);
        if (prio) return prio;
      }
      await claimed.settled();
    } catch (error) {
      if (!(error instanceof JobFailed)) throw error;
      failure = error.failure;
    } finally {
      // After an error too, no write may outlast the lease. The part's next holder makes a commit that fails here.
      await claimed.settled().catch(() => {});
    }

    if (failure || this.#emptyQueues.isFinished(claimed)) await this.#end(claimed, failure);
    else this.#agenda.putOff(work, this.#settings.POLL_WAIT_TIME);
    return undefined;
  }

  // The job's last write comes last, so that a crash before it has the next importer do all of this again.
  async #end(claimed: ClaimedPart, failure?: Failure): Promise<void> {
    const { jobs, queue, log } = this.#adapters;
    if (!claimed.job.producer) {
      await writeRejectsFile(jobs.ledger, claimed.job, dataFolder(this.#settings.ACCESSION_DATA).rejects, log);
    }
    await queue.removeIfEmpty(queueOf(claimed.job, claimed.part));
    const job = await claimed.end(failure);
    const { id, state, counts, error } = job;
    log.info(
      { job: id, part: claimed.part, state, counts, ...(error && { error: error.message }) },
      'a part has ended',
    );
    this.#options.onProgress?.(job);
  }

  #mayStartChunk(claimed?: ClaimedPart): boolean {
    const isOpen = !claimed || openParts(claimed.job).includes(claimed.part);
    return isOpen && !this.#options.signal.aborted && !isOffline(this.#settings.OFFLINE_PERIOD, new Date());
  }

  /** How long to leave work alone after this error. It throws what waiting cannot mend. */
  #waitAfter(error: unknown, job: Job): number {
    const { log } = this.#adapters;
    if (error instanceof LeaseLost || error instanceof QueueBusy) {
      log.info({ job: job.id }, error.message);
      return this.#settings.POLL_WAIT_TIME;
    }
    if (error instanceof TargetUnavailable) {
      if (error.retryAfterMs === null) throw error;
      log.warn({ job: job.id }, `${error.message}; trying again in ${error.retryAfterMs / 1000} s`);
      return error.retryAfterMs;
    }
    if (this.#options.only && ++this.#faultsInARow >= FAULTS_BEFORE_GIVING_UP) throw error;
    log.error({ job: job.id, err: error }, 'loading stopped, and will be taken up again');
    return WAIT_AFTER_FAULT_MS;
  }
}
