import { keepsOrder, waitingJobs } from '@accession/decisions';
import {
  isForCatalogue,
  type Job,
  type JobStore,
  Lease,
  loadingLease,
  openParts,
  PAIRING_LEASE,
  type Priority,
  STILL_CATALOGUE_LEASE,
  type Work,
} from '@accession/jobs';
import type { ImportSettings } from './settings.ts';

export interface LeasedWork extends Work {
  readonly lease: Lease;
}

export interface Backlog {
  /** Prio before bulk, and otherwise as the jobs came. */
  readonly ready: readonly Work[];
  /** The jobs that others are waiting for. */
  readonly awaited: ReadonlySet<Job>;
}

/** What this importer may load, and in which order. */
export class Agenda {
  readonly #jobs: JobStore;
  readonly #target: string;
  readonly #settings: ImportSettings;
  readonly #wanted: (job: Job) => boolean;
  /** By lease, so that a job that must wait also holds back the later ones of its source. */
  readonly #notBefore = new Map<string, number>();
  #lookedAt = 0;

  constructor(jobs: JobStore, target: string, settings: ImportSettings, wanted: (job: Job) => boolean) {
    this.#jobs = jobs;
    this.#target = target;
    this.#settings = settings;
    this.#wanted = wanted;
  }

  async backlog(priority?: Priority): Promise<Backlog> {
    this.#lookedAt = performance.now();
    const jobs = await this.#jobs.list({ target: this.#target, unfinished: true, ...(priority && { priority }) });
    const waiting = waitingJobs(jobs);
    const work = jobs
      .filter(this.#wanted)
      .sort((a, b) => Number(b.priority === 'prio') - Number(a.priority === 'prio'))
      .flatMap(partsOf)
      .filter(({ part }) => part === (this.#settings.OPERATION ?? part));
    return {
      ready: work.filter(({ job }) => !waiting.has(job)),
      awaited: new Set(work.flatMap(({ job }) => waiting.get(job) ?? [])),
    };
  }

  /** The first of these whose lease can be had, or is `held` already. */
  async leaseFirstOf(candidates: readonly Work[], held?: Lease): Promise<LeasedWork | undefined> {
    for (const [name, time] of this.#notBefore) if (time <= performance.now()) this.#notBefore.delete(name);
    const tried = new Set(this.#notBefore.keys());
    for (const work of candidates) {
      const name = loadingLease(work);
      if (tried.has(name) || (await this.#mustWaitForExport(work.job))) continue;
      tried.add(name);
      if (name === held?.name) return { ...work, lease: held };
      if (isForCatalogue(work.job) && (await this.#jobs.leases.isHeld(PAIRING_LEASE))) return undefined;
      const lease = await Lease.take(this.#jobs.leases, name, this.#settings.LEASE_SECONDS);
      if (lease) return { ...work, lease };
    }
    return undefined;
  }

  /** Prio work that should go ahead of this. It looks at most once in `POLL_WAIT_TIME`. */
  async prioWorkAheadOf({ job }: Work): Promise<readonly Work[]> {
    const isDue = job.priority === 'bulk' && performance.now() - this.#lookedAt >= this.#settings.POLL_WAIT_TIME;
    return isDue ? (await this.backlog('prio')).ready : [];
  }

  /** The other jobs of its source that an importer has begun. Each may have a plan in doubt. */
  async otherBegunParts({ job }: Work): Promise<Work[]> {
    if (!keepsOrder(job)) return [];
    const jobs = await this.#jobs.list({ target: job.target, source: job.source, unfinished: true });
    return jobs
      .filter((other) => other.id !== job.id && keepsOrder(other))
      .flatMap(partsOf)
      .filter((other) => other.job.parts[other.part]?.state !== 'IN_QUEUE');
  }

  postpone({ lease }: LeasedWork, ms: number): void {
    this.#notBefore.set(lease.name, performance.now() + ms);
  }

  /** A dump is published only if the catalogue did not change while it was written, so no bulk job begins meanwhile. */
  async #mustWaitForExport(job: Job): Promise<boolean> {
    const isNewBulk = job.priority === 'bulk' && job.state === 'IN_QUEUE' && !job.dryRun && isForCatalogue(job);
    return isNewBulk && this.#jobs.leases.isHeld(STILL_CATALOGUE_LEASE);
  }
}

function partsOf(job: Job): Work[] {
  return openParts(job).map((part) => ({ job, part }));
}
