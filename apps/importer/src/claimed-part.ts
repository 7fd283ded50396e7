import {
  type ChunkTurn,
  claimPart,
  commitChunk,
  type Failure,
  type Job,
  type JobStore,
  type Lease,
  type LedgerRow,
  type LoadResult,
  markProcessing,
  type Operation,
  type Plan,
} from '@accession/jobs';
import { type Incoming, isLoadable } from './incoming.ts';
import type { OnChunk } from './metrics.ts';
import { rowWithoutTarget } from './rows.ts';
import { type Target, TargetUnavailable, type Work } from './target.ts';

interface Adapters {
  readonly jobs: JobStore;
  readonly target: Target;
  readonly onChunk?: OnChunk;
}

/**
 * One part of a job under its lease. Every chunk takes the same steps here: plan, load, commit. Where the ledger allows
 * it, the next chunk is read and planned during that commit. It is loaded only afterwards.
 */
export class ClaimedPart implements Work {
  /** As it was after our last write, or as the commit under way is expected to leave it. */
  job: Job;
  readonly part: Operation;
  readonly #adapters: Adapters;
  readonly #lease: Lease;
  #committing: Promise<void> = Promise.resolve();

  /** Shuts earlier holders out of the part, and settles the plan that one of them may have left in doubt. */
  static async claim(adapters: Adapters, lease: Lease, { job, part }: Work): Promise<ClaimedPart> {
    const { jobs } = adapters;
    const stored = await jobs.update(job.id, (job) => claimPart(job, part, lease.holder));
    const claimed = new ClaimedPart(adapters, lease, { job: stored, part });
    const turn = claimed.#turn();
    const inDoubt = await claimed.#takeOver(turn);
    // Its holder may have planned one more. Only the missing commit shows that it was never loaded, so it goes first.
    const unsent = inDoubt && (await claimed.#takeOver({ ...turn, chunk: turn.chunk + 1 }));
    if (unsent) await jobs.ledger.withdraw(unsent);
    if (inDoubt) await claimed.#loadAndCommit(inDoubt, true, performance.now());
    await claimed.settled();
    return claimed;
  }

  private constructor(adapters: Adapters, lease: Lease, { job, part }: Work) {
    this.#adapters = adapters;
    this.#lease = lease;
    this.job = job;
    this.part = part;
  }

  /** Gives the records that are still to be loaded. `mayLoad` is asked last, when nothing is left to wait for. */
  async loadChunk(records: readonly Incoming[], mayLoad: () => boolean): Promise<readonly Incoming[]> {
    const { ledger } = this.#adapters.jobs;
    const begunAt = performance.now();
    const expected = this.job;
    const plan = { ...this.#turn(), rows: await this.#preview(records) };
    await ledger.plan(plan);
    let untouched = true;
    try {
      await this.#committing;
      // The commit may have shown that the job is aborted or has failed, which calls for another plan.
      if (this.job.state !== expected.state || this.job.error?.message !== expected.error?.message) return records;
      if (!mayLoad()) return records;
      untouched = false;
      await this.#loadAndCommit(plan, false, begunAt);
      return records.slice(plan.rows.length);
    } catch (error) {
      untouched ||= error instanceof TargetUnavailable && error.untouched;
      throw error;
    } finally {
      // Left standing, the plan would look like that of a crash, which can cost its records their outcome.
      if (untouched) await ledger.withdraw(plan);
    }
  }

  /** Waits for what the last chunk has left running. Only then does the ledger show that chunk. */
  settled(): Promise<void> {
    return this.#committing;
  }

  async end(failure?: Failure): Promise<void> {
    this.job = await this.#adapters.jobs.ledger.endPart(this.#turn(), failure);
  }

  async #takeOver(turn: ChunkTurn): Promise<Plan | undefined> {
    const plan = await this.#adapters.jobs.ledger.inDoubt(turn);
    // Had we been frozen since taking the lease, we would have shut out its rightful holder.
    await this.#lease.renew();
    return plan;
  }

  async #preview(records: readonly Incoming[]): Promise<LedgerRow[]> {
    const settled = records.map((record) => rowWithoutTarget(this.job, record));
    const open = records.filter((_, index) => !settled[index]).filter(isLoadable);
    const previewed = (await this.#adapters.target.preview(this, open)).values();
    const rows = settled.map((row) => row ?? previewed.next().value);
    return (rows.includes(undefined) ? rows.slice(0, rows.indexOf(undefined)) : rows) as LedgerRow[];
  }

  async #loadAndCommit(plan: Plan, inDoubt: boolean, begunAt: number): Promise<void> {
    const { jobs, target } = this.#adapters;
    const leftOver: (() => Promise<void>)[] = [];
    const load = (): Promise<LoadResult> =>
      target.load({
        job: this.job,
        plan,
        inDoubt,
        renewLease: () => this.#lease.keepFresh(),
        keepProcess: (process) => jobs.ledger.keepProcess(plan, process),
        markProcessing: async () => {
          try {
            await jobs.update(plan.job, (job) => markProcessing(job, plan));
          } catch (error) {
            // Where its producer has deleted the job, what was sent is still followed, since the ledger outlives it.
            if (await jobs.get(plan.job)) throw error;
          }
        },
        onceStored: (work) => leftOver.push(work),
      });
    const result = plan.result ?? (this.job.dryRun ? { rows: plan.rows } : await load());
    this.job = commitChunk(this.job, plan, result.rows, result.failure);
    this.#committing = this.#commit(plan, result, begunAt, leftOver);
    // Whoever waits for it next gets its error.
    this.#committing.catch(() => {});
    if (!jobs.ledger.plansAhead) await this.#committing;
  }

  async #commit(plan: Plan, result: LoadResult, begunAt: number, leftOver: (() => Promise<void>)[]): Promise<void> {
    const { jobs, onChunk } = this.#adapters;
    let tidying: Promise<unknown> | undefined;
    const onStored = (): void => {
      tidying = Promise.all(leftOver.map((work) => work()));
    };
    try {
      this.job = await jobs.ledger.commit(plan, result, onStored);
      if (!this.job.dryRun) onChunk?.(result.rows, (performance.now() - begunAt) / 1000);
    } finally {
      await tidying;
    }
  }

  #turn(): ChunkTurn {
    const chunk = this.job.parts[this.part]?.chunks ?? 0;
    return { job: this.job.id, part: this.part, chunk, holder: this.#lease.holder };
  }
}
