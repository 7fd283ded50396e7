import { type JobStore, noteQueueing, type QueueingProgress } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { pause } from '@accession/service';

const EVERY_MS = 500;

/** Writes into a job how far its reading has got. The same write shows whether any process has aborted the job. */
export class ProgressNotes {
  latest: QueueingProgress = { step: 'reading', done: 0, total: 0 };
  readonly #aborted = new AbortController();
  readonly #closing = new AbortController();
  readonly #noting: Promise<void>;

  constructor(jobs: JobStore, id: string, log: Logger) {
    this.#noting = this.#keepNoting(jobs, id, log);
  }

  get jobAborted(): AbortSignal {
    return this.#aborted.signal;
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.#noting;
  }

  async #keepNoting(jobs: JobStore, id: string, log: Logger): Promise<void> {
    const { signal } = this.#closing;
    for (await pause(EVERY_MS, signal); !signal.aborted; await pause(EVERY_MS, signal)) {
      try {
        const job = await jobs.update(id, (stored) => noteQueueing(stored, this.latest));
        if (job.state === 'ABORT') return this.#aborted.abort(new Error('the job was aborted'));
      } catch (err) {
        log.debug({ job: id, err }, 'its progress was not noted');
      }
    }
  }
}
