import { checkTurn, commitChunk, type Job, type JobStore, type LoadResult, type Plan } from '@accession/jobs';
import type { OnChunk } from './metrics.ts';

export interface CommitAdapters {
  readonly jobs: JobStore;
  readonly onChunk?: OnChunk;
}

interface Loaded {
  readonly plan: Plan;
  readonly result: LoadResult;
  /** By `performance.now()`. */
  readonly begunAt: number;
  /** What has to wait until no crash can lose the result. It never fails. */
  tidy(): Promise<unknown>;
}

type Stored = Loaded & { readonly seconds: number };

const LONGEST_WAIT_MS = 250;

/**
 * Commits the chunks of one claimed part, in order. Where that takes two steps, the caller does not wait: each
 * result is stored at once, and those of a quarter of a second share one write of the job. After an error, results
 * are still stored, but the job is left to the next holder.
 */
export class Commits {
  /** As it will be when every chunk added so far is committed. */
  job: Job;
  readonly #adapters: CommitAdapters;
  #written: Job;
  #storing: Loaded | undefined;
  readonly #stored: Stored[] = [];
  #steps: Promise<void> = Promise.resolve();
  #tidying: Promise<unknown> = Promise.resolve();
  #lookedAt = performance.now();
  #timer: NodeJS.Timeout | undefined;

  constructor(adapters: CommitAdapters, job: Job) {
    this.#adapters = adapters;
    this.job = job;
    this.#written = job;
  }

  /** Afterwards the next chunk may be planned. */
  async add(chunk: Loaded): Promise<void> {
    const { ledger } = this.#adapters.jobs;
    const { firstStep } = ledger;
    if (!firstStep) {
      this.job = await ledger.commit(chunk.plan, chunk.result);
      this.#report(timed(chunk));
      await chunk.tidy();
      return;
    }
    this.job = withChunk(this.job, chunk);
    this.#storing = chunk;
    const stored = firstStep.store(chunk.plan, chunk.result);
    const unchanged = this.#steps.then(() => this.#isUnchanged());
    this.#tidying = stored.then(chunk.tidy, () => {});
    this.#steps = Promise.allSettled([stored, unchanged]).then(() => {});
    this.#inTurn(async () => {
      await stored;
      this.#storing = undefined;
      this.#stored.push(timed(chunk));
      if (!(await unchanged) || chunk.result.failure) await this.#write();
      else this.#timer ??= setTimeout(() => this.#writeStored(), LONGEST_WAIT_MS);
    });
  }

  /** Afterwards the next plan may be loaded: the last result is stored, and `job` shows whether it is aborted. */
  async ready(next: Plan): Promise<void> {
    await this.#tidying;
    await this.#inTurn(async () => {
      if (performance.now() - this.#lookedAt < LONGEST_WAIT_MS || (await this.#isUnchanged())) return;
      await this.#write((job) => {
        checkTurn(job, next);
        return job;
      });
    });
  }

  /** Afterwards the ledger shows every chunk. */
  settled(): Promise<void> {
    return this.#writeStored().finally(() => this.#tidying);
  }

  /** Changes the job as it is after the chunks so far. */
  update(transition: (job: Job) => Job): Promise<void> {
    return this.#inTurn(() => this.#write(transition));
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    this.#steps = this.#steps.then(step);
    // Whoever waits next gets the error.
    this.#steps.catch(() => {});
    return this.#steps;
  }

  async #isUnchanged(): Promise<boolean> {
    this.#lookedAt = performance.now();
    return this.#adapters.jobs.ledger.firstStep?.isUnchanged(this.#written) ?? true;
  }

  #writeStored(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#stored.length > 0) await this.#write();
    });
  }

  async #write(transition = (job: Job): Job => job): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const chunks = this.#stored.splice(0);
    this.#written = await this.#adapters.jobs.update(this.job.id, (job) => transition(chunks.reduce(withChunk, job)));
    this.job = this.#storing ? withChunk(this.#written, this.#storing) : this.#written;
    for (const chunk of chunks) this.#report(chunk);
  }

  #report({ result, seconds }: Stored): void {
    if (!this.job.dryRun) this.#adapters.onChunk?.(result.rows, seconds);
  }
}

function withChunk(job: Job, { plan, result }: Loaded): Job {
  return commitChunk(job, plan, result.rows, result.failure);
}

function timed(chunk: Loaded): Stored {
  return { ...chunk, seconds: (performance.now() - chunk.begunAt) / 1000 };
}
