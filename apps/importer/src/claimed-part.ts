import {
  type ChunkTurn,
  claimPart,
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

/** One part of a job under its lease. Every chunk takes the same steps here: plan, load, commit. */
export class ClaimedPart implements Work {
  /** As it was after our last write. */
  job: Job;
  readonly part: Operation;
  readonly #adapters: Adapters;
  readonly #lease: Lease;
  #tidying: Promise<unknown> = Promise.resolve();

  /** Shuts earlier holders out of the part, and settles the plan that one of them may have left in doubt. */
  static async claim(adapters: Adapters, lease: Lease, { job, part }: Work): Promise<ClaimedPart> {
    const { jobs } = adapters;
    const stored = await jobs.update(job.id, (job) => claimPart(job, part, lease.holder));
    const claimed = new ClaimedPart(adapters, lease, { job: stored, part });
    const inDoubt = await jobs.ledger.inDoubt(claimed.#turn());
    // Had we been frozen since taking the lease, the claim would have shut out its rightful holder.
    await lease.renew();
    if (inDoubt) await claimed.#loadAndCommit(inDoubt, true, performance.now());
    await claimed.tidied();
    return claimed;
  }

  private constructor(adapters: Adapters, lease: Lease, { job, part }: Work) {
    this.#adapters = adapters;
    this.#lease = lease;
    this.job = job;
    this.part = part;
  }

  /** Gives the records that did not fit in the chunk. */
  async loadChunk(records: readonly Incoming[]): Promise<readonly Incoming[]> {
    const { ledger } = this.#adapters.jobs;
    const begunAt = performance.now();
    const plan = { ...this.#turn(), rows: await this.#preview(records) };
    await this.tidied();
    await ledger.plan(plan);
    try {
      await this.#loadAndCommit(plan, false, begunAt);
      return records.slice(plan.rows.length);
    } catch (error) {
      // Left standing, the plan would look like that of a crash, which can cost its records their outcome.
      if (error instanceof TargetUnavailable && error.untouched) await ledger.withdraw(plan);
      throw error;
    }
  }

  /** What the target left for after the last commit runs while the next chunk is read. Wait for it before leaving. */
  async tidied(): Promise<void> {
    await this.#tidying;
  }

  async end(failure?: Failure): Promise<void> {
    this.job = await this.#adapters.jobs.ledger.endPart(this.#turn(), failure);
  }

  async #preview(records: readonly Incoming[]): Promise<LedgerRow[]> {
    const settled = records.map((record) => rowWithoutTarget(this.job, record));
    const open = records.filter((_, index) => !settled[index]).filter(isLoadable);
    const previewed = (await this.#adapters.target.preview(this, open)).values();
    const rows = settled.map((row) => row ?? previewed.next().value);
    return (rows.includes(undefined) ? rows.slice(0, rows.indexOf(undefined)) : rows) as LedgerRow[];
  }

  async #loadAndCommit(plan: Plan, inDoubt: boolean, begunAt: number): Promise<void> {
    const { jobs, target, onChunk } = this.#adapters;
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
        afterCommit: (work) => leftOver.push(work),
      });
    const result = plan.result ?? (this.job.dryRun ? { rows: plan.rows } : await load());
    this.job = await jobs.ledger.commit(plan, result);
    if (!this.job.dryRun) onChunk?.(result.rows, (performance.now() - begunAt) / 1000);
    this.#tidying = Promise.all(leftOver.map((work) => work()));
  }

  #turn(): ChunkTurn {
    const chunk = this.job.parts[this.part]?.chunks ?? 0;
    return { job: this.job.id, part: this.part, chunk, holder: this.#lease.holder };
  }
}
