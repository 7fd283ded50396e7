import { failUnread, hasDeadReader, type Job, type JobStore, nameOf, shortId } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { Queue } from '@accession/queue';

interface Adapters {
  readonly jobs: JobStore;
  readonly queue: Queue;
  readonly log: Logger;
}

/** Goes on with reading an inbox job, where the importer runs beside the inbox and no extractor may be watching it. */
export type TakeOver = (job: Job) => Promise<void>;

/** Sees to it that no job waits for ever for an earlier one whose reader has died. */
export class DeadReaders {
  readonly #adapters: Adapters;
  readonly #takeOver: TakeOver | undefined;
  #logged: ReadonlySet<string> = new Set();

  constructor(adapters: Adapters, takeOver: TakeOver | undefined) {
    this.#adapters = adapters;
    this.#takeOver = takeOver;
  }

  /** Has each of these jobs whose reader has died read again, or else fails it. */
  async unblock(awaited: Iterable<Job>): Promise<void> {
    const { jobs, log } = this.#adapters;
    const dead = new Set<string>();
    for (const job of awaited) {
      if (!(await hasDeadReader(jobs, job))) continue;
      const isInInbox = job.origin.kind === 'delivery' && job.origin.inboxPath !== undefined;
      const next = isInInbox
        ? `the later jobs of its source wait until it is read again from the inbox, or aborted`
        : 'it fails';
      if (!this.#logged.has(job.id))
        log.warn(`the reading of job ${shortId(job.id)} (${nameOf(job)}) broke off: ${next}`);
      dead.add(job.id);
      if (isInInbox) await this.#takeOver?.(job);
      else
        await failUnread(
          this.#adapters,
          job,
          'its reading broke off, and a later job of its source was waiting; nothing was loaded',
        );
    }
    this.#logged = dead;
  }
}
