import { outstanding, queueOf, type Work } from '@accession/jobs';

/** Tells an empty queue that is finished from one that another program is still sending to. */
export class EmptyQueues {
  readonly #waitMs: number;
  readonly #emptySince = new Map<string, { readonly chunks: number | undefined; readonly time: number }>();

  constructor(waitMs: number) {
    this.#waitMs = waitMs;
  }

  /** To be asked each time that the part's queue is found empty. */
  isFinished({ job, part }: Work): boolean {
    const name = queueOf(job, part);
    const chunks = job.parts[part]?.chunks;
    const earlier = this.#emptySince.get(name);
    const time = earlier && earlier.chunks === chunks ? earlier.time : performance.now();
    // A prio request is one record, whether or not it says so.
    const hasAll = job.total === null ? job.priority === 'prio' && job.counts.read > 0 : outstanding(job) === 0;
    const finished = hasAll || performance.now() - time >= this.#waitMs;
    if (finished) this.#emptySince.delete(name);
    else this.#emptySince.set(name, { chunks, time });
    return finished;
  }
}
