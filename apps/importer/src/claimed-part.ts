import {
  type ChunkTurn,
  claimPart,
  type Failure,
  type Job,
  type Lease,
  type LedgerRow,
  type LoadResult,
  markProcessing,
  type Operation,
  type Plan,
} from '@accession/jobs';
import { type CommitAdapters, Commits } from './commits.ts';
import { type Incoming, isLoadable } from './incoming.ts';
import { rowWithoutTarget } from './rows.ts';
import { type Target, TargetUnavailable, type Work } from './target.ts';

interface Adapters extends CommitAdapters {
  readonly target: Target;
}

/** One part of a job under its lease. Every chunk takes the same steps here: plan, load, commit. */
export class ClaimedPart implements Work {
  readonly part: Operation;
  readonly #adapters: Adapters;
  readonly #lease: Lease;
  readonly #commits: Commits;

  /** Shuts earlier holders out of the part, and settles the plans that one of them may have left in doubt. */
  static async claim(adapters: Adapters, lease: Lease, { job, part }: Work): Promise<ClaimedPart> {
    const stored = await adapters.jobs.update(job.id, (job) => claimPart(job, part, lease.holder));
    const claimed = new ClaimedPart(adapters, lease, { job: stored, part });
    for (const plan of await claimed.#takeOver()) {
      await claimed.#loadAndCommit(plan, true, performance.now());
      await claimed.settled();
    }
    return claimed;
  }

  private constructor(adapters: Adapters, lease: Lease, { job, part }: Work) {
    this.#adapters = adapters;
    this.#lease = lease;
    this.#commits = new Commits(adapters, job);
    this.part = part;
  }

  get job(): Job {
    return this.#commits.job;
  }

  /** Gives the records that are still to be loaded. `mayLoad` is asked after the wait for the last chunk's result. */
  async loadChunk(records: readonly Incoming[], mayLoad: () => boolean): Promise<readonly Incoming[]> {
    const { ledger } = this.#adapters.jobs;
    const begunAt = performance.now();
    const expected = this.job;
    const plan = { ...this.#turn(), rows: await this.#preview(records) };
    await ledger.plan(plan);
    let untouched = true;
    try {
      await this.#commits.ready(plan);
      // The last commit may have shown that the job is aborted or has failed, which calls for another plan.
      if (this.job.state !== expected.state || this.job.error?.message !== expected.error?.message) return records;
      if (!mayLoad()) return records;
      await this.#lease.keepFresh();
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

  /** Waits for the commits under way. Only then does the ledger show their chunks. */
  settled(): Promise<void> {
    return this.#commits.settled();
  }

  end(failure?: Failure): Promise<Job> {
    return this.#adapters.jobs.ledger.endPart(this.#turn(), failure);
  }

  /** The plans that have no commit: any number with a result, and then at most one without. */
  async #takeOver(): Promise<Plan[]> {
    const { ledger } = this.#adapters.jobs;
    const turn = this.#turn();
    const plans: Plan[] = [];
    for (;;) {
      const plan = await ledger.inDoubt({ ...turn, chunk: turn.chunk + plans.length });
      // Had we been frozen since taking the lease, we would have shut out its rightful holder.
      await this.#lease.renew();
      if (!plan) return plans;
      if (plans.some(({ result }) => !result)) {
        // Only the missing result shows that this next plan was never loaded, so it goes before that one is settled.
        await ledger.withdraw(plan);
        return plans;
      }
      plans.push(plan);
    }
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
            await this.#commits.update((job) => markProcessing(job, plan));
          } catch (error) {
            // Where its producer has deleted the job, what was sent is still followed, since the ledger outlives it.
            if (await jobs.get(plan.job)) throw error;
          }
        },
        onceStored: (work) => leftOver.push(work),
      });
    const result = plan.result ?? (this.job.dryRun ? { rows: plan.rows } : await load());
    await this.#commits.add({ plan, result, begunAt, tidy: () => Promise.all(leftOver.map((work) => work())) });
  }

  #turn(): ChunkTurn {
    const chunk = this.job.parts[this.part]?.chunks ?? 0;
    return { job: this.job.id, part: this.part, chunk, holder: this.#lease.holder };
  }
}
