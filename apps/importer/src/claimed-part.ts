import { rowWithoutTarget } from '@accession/decisions';
import {
  type ChunkTurn,
  type Edit,
  EXAMPLES_OF_EACH_STEP,
  type Failure,
  fail,
  GIVEN_UP,
  hasEffect,
  type Incoming,
  isLoadable,
  isRequest,
  type Job,
  type JobStore,
  type Lease,
  type LedgerRow,
  type Loaded,
  type Loading,
  leavePart,
  MOST_BREAKS,
  markProcessing,
  noteAddress,
  type Operation,
  type Plan,
  requestOf,
  type Target,
  TargetUnavailable,
  turnOf,
  type Work,
} from '@accession/jobs';
import { profileFrom } from '@accession/sources';
import type { Batch } from './batches.ts';
import type { Overruling } from './later-jobs/overruling.ts';
import type { OnChunk } from './metrics.ts';

interface Adapters {
  readonly jobs: JobStore;
  readonly target: Target;
  readonly onChunk?: OnChunk;
}

/** What the importer decides for all its parts. */
export interface Policy {
  mayStartChunk(work: Work): boolean;
  /** Whether a job that keeps breaking off may be given up. */
  mayGiveUp(job: Job): boolean;
  /** Waits until the target is worth another try, and tells whether to make one. */
  waitForTarget(error: TargetUnavailable, job: Job): Promise<boolean>;
}

export const GIVEN_UP_REASON = `it was given up, since its loading broke off ${MOST_BREAKS} times at the same place`;

/** One part of a job under its lease. */
export class ClaimedPart implements Work {
  job: Job;
  readonly part: Operation;
  readonly #adapters: Adapters;
  readonly #policy: Policy;
  readonly #lease: Lease;
  #inDoubt: Plan | undefined;
  #edit: Promise<Edit | undefined> | undefined;

  /** Shuts earlier holders out of the part. Call `settle` next. */
  static async claim(adapters: Adapters, policy: Policy, lease: Lease, { job, part }: Work): Promise<ClaimedPart> {
    const claim = await adapters.jobs.ledger.claim(job.id, part, lease.holder);
    const claimed = new ClaimedPart(adapters, policy, lease, { job: claim.job, part });
    claimed.#inDoubt = claim.inDoubt;
    return claimed;
  }

  private constructor(adapters: Adapters, policy: Policy, lease: Lease, { job, part }: Work) {
    this.#adapters = adapters;
    this.#policy = policy;
    this.#lease = lease;
    this.job = job;
    this.part = part;
  }

  /** How many importers in a row have broken off at its next chunk, where that is held against the job. */
  get breaks(): number {
    return this.#policy.mayGiveUp(this.job) ? (this.job.parts[this.part]?.breaks ?? 0) : 0;
  }

  /** Loads and commits the plan that an earlier holder left in doubt, if there is one. */
  async settle(): Promise<void> {
    const { jobs, target } = this.#adapters;
    // Had we been frozen since taking the lease, the claim would have shut out its rightful holder.
    await this.#lease.renew();
    const { address } = target;
    if (address && !isRequest(this.job)) this.job = await jobs.update(this.job.id, (job) => noteAddress(job, address));
    const plan = this.#inDoubt;
    this.#inDoubt = undefined;
    if (this.breaks >= MOST_BREAKS) {
      const message = GIVEN_UP_REASON;
      this.job = await jobs.update(this.job.id, (job) => fail(job, { status: GIVEN_UP, message }));
      if (!plan) return;
      await this.#commit(
        plan,
        plan.dryRun ? plan : await target.giveUp(this.#loading(plan, true), `the job failed: ${message}`),
      );
    } else if (plan) {
      await this.#commit(plan, await this.#load(plan, true));
    }
  }

  /**
   * The crash protocol: plan, load, commit, acknowledge. Any step may be the last before a crash. A plan without its
   * commit is settled by the next holder, and a message that comes again after its commit is known by its outcome.
   *
   * Gives `false` if it had to stop before the batch's end.
   */
  async loadBatch({ records, acknowledge }: Batch, overruling: Overruling | undefined): Promise<boolean> {
    for (let left = records; left.length > 0; ) {
      if (!this.#policy.mayStartChunk(this)) return false;
      const begunAt = performance.now();
      const plan = await this.#preview(left, overruling);
      await this.#adapters.jobs.ledger.plan(plan);
      const result = await this.#load(plan, false);
      await this.#commit(plan, result, begunAt);
      left = left.slice(plan.rows.length);
    }
    await acknowledge();
    return true;
  }

  async end(failure?: Failure): Promise<void> {
    this.job = await this.#adapters.jobs.ledger.endPart(this.#turn(), failure);
  }

  /** Gives the part back unfinished, so that the next holder does not count a break. */
  async leave(): Promise<void> {
    await this.#adapters.jobs.update(this.job.id, (job) => leavePart(job, this.part, this.#lease.holder));
  }

  /** The plan for as many of the records as the target can take together. */
  async #preview(records: readonly Incoming[], overruling: Overruling | undefined): Promise<Plan> {
    // The target is asked only about the records whose outcome depends on it. It may answer for just the first ones,
    // and the plan ends before the first record that is left without a row.
    const decided = records.map((record) => rowWithoutTarget(this.job, record));
    const open = records.filter((_, index) => !decided[index]).filter(isLoadable);
    if (open.length > 0) this.#edit ??= editOf(this.job);
    const { rows: expected, step } = await this.#adapters.target.preview(this, open, await this.#edit);
    const previewed = expected.map((row) => overruling?.apply(row) ?? row).values();
    const all = decided.map((row) => row ?? previewed.next().value);
    const rows = (all.includes(undefined) ? all.slice(0, all.indexOf(undefined)) : all) as LedgerRow[];
    const { source, dryRun } = this.job;
    const changes = !dryRun && rows.some(hasEffect);
    return { ...this.#turn(), source, dryRun, rows, step: changes ? step : undefined };
  }

  /**
   * Waits for a target that is away, with the messages in hand: some brokers drop those that are given back too often.
   * The plan is withdrawn for that time, since a crash would leave it in doubt. One that may have been loaded stays in
   * doubt instead. Settling it needs no messages, so other jobs can have their turn.
   */
  async #load(plan: Plan, inDoubt: boolean): Promise<Loaded> {
    const { jobs, target } = this.#adapters;
    if (plan.dryRun) return { rows: plan.rows };
    for (;;) {
      let isBegun = false;
      try {
        await this.#lease.keepFresh();
        isBegun = true;
        return await target.load(this.#loading(plan, inDoubt));
      } catch (error) {
        const isAway = error instanceof TargetUnavailable && error.untouched;
        if (inDoubt || (isBegun && !isAway)) throw error;
        await jobs.ledger.withdraw(plan);
        if (!(isAway && (await this.#policy.waitForTarget(error, this.job)))) throw error;
        await jobs.ledger.plan(plan);
      }
    }
  }

  async #commit(plan: Plan, result: Loaded, begunAt = performance.now()): Promise<void> {
    this.job = await this.#adapters.jobs.ledger.commit(plan, result);
    if (!plan.dryRun) this.#adapters.onChunk?.(result.rows, (performance.now() - begunAt) / 1000);
    await result.afterCommit?.();
  }

  #loading(plan: Plan, inDoubt: boolean): Loading {
    const { jobs } = this.#adapters;
    return {
      job: this.job,
      plan,
      inDoubt,
      lease: this.#lease,
      keepProgress: (progress) => jobs.ledger.keepProgress(plan, progress),
      async markProcessing() {
        try {
          await jobs.update(plan.job, (job) => markProcessing(job, plan));
        } catch (error) {
          // Where a request has been deleted, what was sent is still followed, since the ledger outlives its job.
          if (await jobs.get(plan.job)) throw error;
        }
      },
    };
  }

  #turn(): ChunkTurn {
    return turnOf(this, this.#lease.holder);
  }
}

/** What the job's profile does to a record. In a dry run it also leaves a trail, with a few examples of each step. */
async function editOf(job: Job): Promise<Edit | undefined> {
  const { profile } = requestOf(job);
  const editor = profile && (await profileFrom(profile)).editor;
  if (!editor) return undefined;
  const given: number[] = [];
  const wantsExample = (step: number): boolean => {
    given[step] = (given[step] ?? 0) + 1;
    return given[step] <= EXAMPLES_OF_EACH_STEP;
  };
  return (record) => editor.edit(record, job.dryRun ? wantsExample : undefined);
}
