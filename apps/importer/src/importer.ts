/*
 * The importer's loop. It asks the `Agenda` for a part that is ready, takes its lease, claims it, and loads it batch by
 * batch as a `ClaimedPart`. Between batches it makes way for prio work. An error postpones the part, and others go on.
 *
 * A "break" is an importer that died or met a bug while it had the part. After `MOST_BREAKS` at one chunk the job is given
 * up, so that one bad record cannot stop the importer for ever.
 */
import { dataFolder } from '@accession/disk';
import {
  type Failure,
  GIVEN_UP,
  isRequest,
  type Job,
  JobFailed,
  type JobStore,
  LeaseLost,
  MOST_BREAKS,
  openParts,
  outstanding,
  queueOf,
  type Target,
  TargetUnavailable,
  type Work,
} from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { type Queue, QueueBusy } from '@accession/queue';
import { writeRejectsFile } from '@accession/rejects';
import { isBug, pause } from '@accession/service';
import { Agenda, type LeasedWork } from './agenda.ts';
import { batchesOf } from './batches.ts';
import { ClaimedPart, GIVEN_UP_REASON, type Policy } from './claimed-part.ts';
import { DeadReaders, type TakeOver } from './dead-readers.ts';
import { EmptyQueues } from './empty-queues.ts';
import { supersedingOf } from './later-jobs/superseding.ts';
import { undoConflictsOf } from './later-jobs/undo-conflicts.ts';
import type { OnChunk } from './metrics.ts';
import { OfflineWatch } from './offline-period.ts';
import type { ImportSettings } from './settings.ts';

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
  /** The id of a job that a person has just asked for. It is tried however often it has broken off. */
  readonly insistOn?: string;
  readonly takeOver?: TakeOver;
  /** Called after each batch, and when a part has ended. */
  readonly onProgress?: (job: Job) => void;
}

const WAIT_AFTER_FAULT_MS = 1000;
const REMIND_EVERY_MS = 60_000;
const FAULTS_BEFORE_GIVING_UP = 3;
/** A job that was given up still has its records read, to reject them. After this many breaks, it does not. */
const BREAKS_BEFORE_ENDING = MOST_BREAKS + 2;

/** Loads ready jobs into the target. */
export function importJobs(adapters: ImportAdapters, settings: ImportSettings, options: ImportOptions): Promise<void> {
  return new Importer(adapters, settings, options).run();
}

class Importer implements Policy {
  readonly #adapters: ImportAdapters;
  readonly #settings: ImportSettings;
  readonly #options: ImportOptions;
  readonly #agenda: Agenda;
  readonly #emptyQueues: EmptyQueues;
  readonly #offline: OfflineWatch;
  #faultsInARow = 0;

  constructor(adapters: ImportAdapters, settings: ImportSettings, options: ImportOptions) {
    this.#adapters = adapters;
    this.#settings = settings;
    this.#options = options;
    this.#agenda = new Agenda(adapters.jobs, adapters.target.name, settings, options.only ?? (() => true));
    this.#emptyQueues = new EmptyQueues(settings.MESSAGE_WAIT_TIME);
    this.#offline = new OfflineWatch(settings.OFFLINE_PERIOD, adapters.log);
  }

  async run(): Promise<void> {
    const { signal, only, takeOver } = this.#options;
    const deadReaders = new DeadReaders(this.#adapters, takeOver);
    while (!signal.aborted) {
      const { ready, awaited } = await this.#agenda.backlog();
      if (only && ready.length + awaited.size === 0) return;
      await deadReaders.unblock(awaited);
      let work = this.#mayLoad() ? await this.#agenda.leaseFirstOf(ready) : undefined;
      if (!work) await pause(this.#settings.POLL_WAIT_TIME, signal);
      while (work) work = await this.#workOn(work);
    }
  }

  mayStartChunk({ job, part }: Work): boolean {
    return openParts(job).includes(part) && this.#mayLoad();
  }

  mayGiveUp({ id }: Job): boolean {
    return id !== this.#options.insistOn;
  }

  /** Other jobs would find the target away too. Only prio requests are taken meanwhile, since they are told so at once. */
  async waitForTarget({ message, retryAfterMs }: TargetUnavailable, job: Job): Promise<boolean> {
    if (retryAfterMs === null) return false;
    const { jobs, log } = this.#adapters;
    log.warn({ job: job.id }, `${message}; trying again in ${retryAfterMs / 1000} s`);
    for (const until = performance.now() + retryAfterMs; performance.now() < until && this.#mayLoad(); ) {
      const { ready } = await this.#agenda.backlog('prio');
      const request = await this.#agenda.leaseFirstOf(ready.filter(({ job }) => isRequest(job)));
      if (request) await this.#workOn(request);
      else await pause(Math.min(this.#settings.POLL_WAIT_TIME, until - performance.now()), this.#options.signal);
    }
    const isAborted = job.state !== 'ABORT' && (await jobs.get(job.id))?.state === 'ABORT';
    return this.#mayLoad() && !isAborted;
  }

  /** Loads one part, and releases its lease. If it stopped for prio work, it gives that work, which is leased already. */
  async #workOn(work: LeasedWork): Promise<LeasedWork | undefined> {
    let next: LeasedWork | undefined;
    try {
      await this.#adapters.target.check?.(work.job);
      // Claiming a part settles its plan in doubt, which must be done before the source's next step is planned.
      for (const begun of await this.#agenda.otherBegunParts(work))
        await this.#withClaim({ ...work, ...begun }, async () => {});
      await this.#withClaim(work, async (claimed) => {
        next = await this.#loadPart(claimed, work);
      });
    } catch (error) {
      this.#agenda.postpone(work, this.#delayAfter(error, work.job));
    } finally {
      if (next?.lease !== work.lease) await work.lease.release();
    }
    return next;
  }

  /**
   * Claims the part, settles what is in doubt, and does the work. An error that the job itself may have caused counts
   * as a break, just as a death does. An aborted job must end whatever is wrong, so there every error does.
   */
  async #withClaim(work: LeasedWork, use: (claimed: ClaimedPart) => Promise<void>): Promise<void> {
    const claimed = await ClaimedPart.claim(this.#adapters, this, work.lease, work);
    let isBreak = false;
    try {
      await claimed.settle();
      await use(claimed);
    } catch (error) {
      isBreak = isBug(error) || (claimed.job.state === 'ABORT' && !(error instanceof QueueBusy));
      throw error;
    } finally {
      // If this fails, the worst that follows is a break too many.
      if (!isBreak && openParts(claimed.job).includes(work.part)) await claimed.leave().catch(() => {});
    }
  }

  async #loadPart(claimed: ClaimedPart, work: LeasedWork): Promise<LeasedWork | undefined> {
    if (claimed.breaks >= BREAKS_BEFORE_ENDING) return this.#endWithoutReading(claimed);
    const { scratch } = dataFolder(this.#settings.ACCESSION_DATA);
    const overrulingOf = claimed.job.origin.kind === 'undo' ? undoConflictsOf : supersedingOf;
    const overruling = await overrulingOf(claimed.job, this.#adapters.jobs, scratch);
    try {
      for await (const batch of batchesOf(this.#adapters, claimed)) {
        if (!(await claimed.loadBatch(batch, overruling))) return undefined;
        this.#faultsInARow = 0;
        this.#options.onProgress?.(claimed.job);
        const prio = await this.#agenda.leaseFirstOf(await this.#agenda.prioWorkAheadOf(work), work.lease);
        if (prio) return prio;
      }
    } catch (error) {
      if (error instanceof JobFailed) return this.#end(claimed, error.failure);
      throw error;
    } finally {
      overruling?.close();
    }
    if (this.#emptyQueues.isFinished(claimed)) return this.#end(claimed);
    this.#agenda.postpone(work, this.#settings.POLL_WAIT_TIME);
    return undefined;
  }

  // The part is ended last, so that after a crash the next importer does all of this again.
  async #end(claimed: ClaimedPart, failure?: Failure): Promise<undefined> {
    const { jobs, queue, log } = this.#adapters;
    if (!isRequest(claimed.job)) {
      await writeRejectsFile(jobs.ledger, claimed.job, dataFolder(this.#settings.ACCESSION_DATA).rejects, log);
    }
    await queue.removeIfEmpty(queueOf(claimed.job, claimed.part));
    await claimed.end(failure);
    this.#reportEnd(claimed);
  }

  async #endWithoutReading(claimed: ClaimedPart): Promise<undefined> {
    const { job, part } = claimed;
    const left = `${outstanding(job) ?? 'some'} of its records could not even be read, and stay in the queue ${queueOf(job, part)}`;
    const error = { status: GIVEN_UP, message: `${GIVEN_UP_REASON}; ${left}` };
    await this.#adapters.jobs.update(job.id, (stored) => ({ ...stored, error }));
    await claimed.end();
    this.#reportEnd(claimed);
  }

  #reportEnd({ job, part }: Work): void {
    const { id, state, counts, error } = job;
    this.#adapters.log.info(
      { job: id, part, state, counts, ...(error && { error: error.message }) },
      'a part has ended',
    );
    this.#options.onProgress?.(job);
  }

  #mayLoad(): boolean {
    return !this.#options.signal.aborted && !this.#offline.isOn();
  }

  /** Logs the error, and gives how long to postpone the work. It throws an error that waiting cannot mend. */
  #delayAfter(error: unknown, job: Job): number {
    const { log } = this.#adapters;
    if (error instanceof TargetUnavailable && (!error.untouched || error.retryAfterMs === null)) {
      const { message, retryAfterMs } = error;
      const isForGood = retryAfterMs === Number.POSITIVE_INFINITY;
      if (retryAfterMs === null || (isForGood && this.#options.only)) throw error;
      if (isForGood) log.error({ job: job.id }, message);
      else log.warn({ job: job.id }, `${message}; trying again in ${retryAfterMs / 1000} s`);
      return isForGood ? REMIND_EVERY_MS : retryAfterMs;
    }
    if (error instanceof LeaseLost || error instanceof QueueBusy || error instanceof TargetUnavailable) {
      log.info({ job: job.id }, error.message);
      return this.#settings.POLL_WAIT_TIME;
    }
    // A job that keeps breaking off is given up in the end, so a command can wait for that.
    const endsByItself = this.mayGiveUp(job) && isBug(error);
    if (this.#options.only && !endsByItself && ++this.#faultsInARow >= FAULTS_BEFORE_GIVING_UP) throw error;
    log.error({ job: job.id, err: error }, 'loading stopped, and will be taken up again');
    return WAIT_AFTER_FAULT_MS;
  }
}
