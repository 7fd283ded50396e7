import { randomBytes } from 'node:crypto';
import { integer, setting } from '@accession/config';
import { thisProcess } from '@accession/disk';
import { pause } from '@accession/service';
import { LeaseLost } from './model/transitions.ts';
import type { Leases } from './store.ts';

export const leaseSettings = {
  LEASE_SECONDS: setting(integer(1, 3600), {
    about: 'How long a process that has stopped answering keeps its work before another takes it over.',
    default: '30',
  }),
};

const POLL_MS = 100;

/**
 * The leases that this process failed to release, as on a full disk, with their holders. It releases them before it
 * takes them again, or it would wait for itself.
 */
const unreleased = new Map<string, string>();

/** The sole right to some work. It renews itself until it is released. */
export class Lease {
  /** New each time that a lease is taken, also within one process. */
  readonly holder = `${thisProcess}-${randomBytes(6).toString('hex')}`;
  readonly name: string;
  readonly #leases: Leases;
  readonly #ms: number;
  #number = 0;
  #renewedAt = 0;
  #heartbeat: NodeJS.Timeout | undefined;

  /** Returns `undefined` while someone else holds the lease. */
  static async take(leases: Leases, name: string, seconds: number): Promise<Lease | undefined> {
    const earlier = unreleased.get(name);
    if (earlier !== undefined) await leases.release(name, earlier);
    unreleased.delete(name);
    const lease = new Lease(leases, name, seconds * 1000);
    const number = await leases.take(name, lease.holder, lease.#ms);
    if (number === undefined) return undefined;
    lease.#number = number;
    // A failed renewal needs no handling here, since the holder renews before each step that depends on the lease.
    lease.#heartbeat = setInterval(() => lease.renew().catch(() => {}), lease.#ms / 3).unref();
    return lease;
  }

  /** Waits until it is free, or throws the signal's reason. */
  static async waitFor(leases: Leases, name: string, seconds: number, signal: AbortSignal): Promise<Lease> {
    for (; ; await pause(POLL_MS, signal)) {
      signal.throwIfAborted();
      const lease = await Lease.take(leases, name, seconds);
      if (lease) return lease;
    }
  }

  private constructor(leases: Leases, name: string, ms: number) {
    this.#leases = leases;
    this.name = name;
    this.#ms = ms;
  }

  /** Higher than the number of every earlier holder, so a store can refuse a late write from one of those. */
  get number(): number {
    return this.#number;
  }

  /** Extends the lease to its full length from now, or throws `LeaseLost`. */
  async renew(): Promise<void> {
    const now = Date.now();
    if (!(await this.#leases.renew(this.name, this.holder, this.#ms))) {
      throw new LeaseLost(`another process has taken the lease on ${this.name}`);
    }
    this.#renewedAt = now;
  }

  /**
   * Like `renew`, but does nothing if at least 95% of the lease is left. It is for steps that follow each other
   * quickly.
   */
  async keepFresh(): Promise<void> {
    if (Math.abs(Date.now() - this.#renewedAt) > this.#ms / 20) await this.renew();
  }

  /** It never throws, since a lease that cannot be released runs out by itself. */
  async release(): Promise<void> {
    clearInterval(this.#heartbeat);
    await this.#leases.release(this.name, this.holder).catch(() => unreleased.set(this.name, this.holder));
  }
}
