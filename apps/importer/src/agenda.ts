import { type Job, type JobStore, Lease, openParts, type Priority } from '@accession/jobs';
import type { ImportSettings } from './settings.ts';
import type { Target, Work } from './target.ts';

export interface LeasedWork extends Work {
  readonly lease: Lease;
}

/** What this importer may load, and in which order: prio before bulk, and otherwise as the jobs came. */
export class Agenda {
  readonly #jobs: JobStore;
  readonly #target: Target;
  readonly #settings: ImportSettings;
  readonly #wanted: (job: Job) => boolean;
  /** By lease, so that a job that must wait also holds back the later ones of its source. */
  readonly #notBefore = new Map<string, number>();
  #lookedAt = 0;
  /** A look for prio work that runs beside the chunk in flight. */
  #looking: Promise<Work[]> | undefined;

  constructor(adapters: { jobs: JobStore; target: Target }, settings: ImportSettings, wanted: (job: Job) => boolean) {
    this.#jobs = adapters.jobs;
    this.#target = adapters.target;
    this.#settings = settings;
    this.#wanted = wanted;
  }

  async list(priority?: Priority): Promise<Work[]> {
    this.#lookedAt = performance.now();
    this.#looking = undefined;
    const jobs = await this.#jobs.list({ target: this.#target.name, unfinished: true, ...(priority && { priority }) });
    return jobs
      .filter(this.#wanted)
      .sort((a, b) => Number(b.priority === 'prio') - Number(a.priority === 'prio'))
      .flatMap((job) => openParts(job).map((part) => ({ job, part })))
      .filter(({ part }) => part === (this.#settings.OPERATION ?? part));
  }

  /** The first of these whose lease can be had, or is `held` already. */
  async take(candidates: readonly Work[], held?: Lease): Promise<LeasedWork | undefined> {
    for (const [name, time] of this.#notBefore) if (time <= performance.now()) this.#notBefore.delete(name);
    const tried = new Set(this.#notBefore.keys());
    for (const work of candidates) {
      const name = this.#target.leaseOf(work);
      if (tried.has(name)) continue;
      tried.add(name);
      const lease =
        name === held?.name ? held : await Lease.take(this.#jobs.leases, name, this.#settings.LEASE_SECONDS);
      if (lease) return { ...work, lease };
    }
    return undefined;
  }

  /**
   * Prio work that should go ahead of this. After a slow chunk it looks at once. Quick chunks do not wait for that:
   * it looks every `POLL_WAIT_TIME` beside one of them, and answers after it.
   */
  async aheadOf({ job }: Work): Promise<Work[]> {
    if (job.priority === 'prio') return [];
    const wait = this.#settings.POLL_WAIT_TIME;
    const age = performance.now() - this.#lookedAt;
    if (age >= 2 * wait) return this.list('prio');
    const found = this.#looking;
    // A store that fails this look fails the chunk too, and is reported there.
    this.#looking = !found && age >= wait ? this.list('prio').catch(() => []) : undefined;
    return found ?? [];
  }

  /** Other parts under the same lease that an importer has begun. Each may have a plan in doubt, which a dry run must not load. */
  async begunBeside({ job, part, lease }: LeasedWork): Promise<Work[]> {
    if (job.producer || job.dryRun) return [];
    const jobs = await this.#jobs.list({ target: job.target, source: job.source, unfinished: true });
    return jobs
      .flatMap((other) => openParts(other).map((otherPart) => ({ job: other, part: otherPart })))
      .filter((other) => other.job.id !== job.id || other.part !== part)
      .filter((other) => other.job.parts[other.part]?.holder && this.#target.leaseOf(other) === lease.name);
  }

  putOff({ lease }: LeasedWork, ms: number): void {
    this.#notBefore.set(lease.name, performance.now() + ms);
  }
}
