import type { Opening } from '@accession/service';
import { ConnectionLost } from '../queue.ts';

const TICK_MS = 250;
const SHORTEST_SILENCE_MS = 3000;
const LONGEST_SILENCE_MS = 30_000;
const LONGEST_BLOCK_MS = 600_000;

/**
 * Tells whether one connection is alive. Every wait on the connection goes through `wait`, which counts how long the
 * broker has been silent. Past the limit, the connection is cut and all waits fail with `ConnectionLost`.
 */
export class Lifeline {
  /** As errors call it, like "RabbitMQ at localhost:5672". */
  readonly broker: string;
  /** Why the broker has stopped reading, while it says that it has. */
  blockedBy: string | undefined;
  readonly #opening: Opening;
  readonly #cut = new AbortController();
  readonly #waits = new Set<(error: Error) => void>();
  #silentMs = 0;

  constructor(broker: string, opening: Opening) {
    this.broker = broker;
    this.#opening = opening;
  }

  /** Give this to the socket, which it destroys. */
  get signal(): AbortSignal {
    return this.#cut.signal;
  }

  /** Ends the connection, and fails every wait on it. The first reason is the one that stays. */
  cut(reason: string | Error): void {
    this.#cut.abort(typeof reason === 'string' ? new ConnectionLost(`${this.broker} ${reason}`) : reason);
    for (const fail of this.#waits) fail(this.signal.reason);
  }

  /** The broker has answered something, so its silence is counted from zero again. */
  noteProgress(): void {
    this.#silentMs = 0;
  }

  /** `extraMs` is for work that takes long even if the broker is well. */
  async wait<T>(work: () => Promise<T>, extraMs = 0): Promise<T> {
    this.signal.throwIfAborted();
    let fail!: (error: Error) => void;
    const failed = new Promise<never>((_, reject) => {
      fail = reject;
    });
    if (this.#waits.size === 0) this.noteProgress();
    this.#waits.add(fail);
    // Counting ticks, and not the clock, keeps a pause of our own from being blamed on the broker.
    const timer = setInterval(() => this.#tick(extraMs), TICK_MS);
    try {
      return await Promise.race([failed, Promise.resolve().then(work)]);
    } catch (error) {
      this.signal.throwIfAborted();
      throw error;
    } finally {
      clearInterval(timer);
      this.#waits.delete(fail);
    }
  }

  #tick(extraMs: number): void {
    // Each wait has a timer of its own, and together they must count the time only once.
    this.#silentMs += TICK_MS / this.#waits.size;
    const limitMs = this.#limitMs() + (this.#opening.signal.aborted ? 0 : extraMs);
    if (this.#silentMs < limitMs) return;
    const cause = this.blockedBy === undefined ? '' : `: it takes no messages, being ${this.blockedBy}`;
    this.cut(`gave no answer in ${Math.round(limitMs / 1000)} s${cause}`);
  }

  #limitMs(): number {
    const { patienceMs, signal } = this.#opening;
    if (signal.aborted) return SHORTEST_SILENCE_MS;
    // A new connection would be blocked too, and what both had sent would be stored twice.
    if (this.blockedBy !== undefined) return Math.max(SHORTEST_SILENCE_MS, Math.min(patienceMs, LONGEST_BLOCK_MS));
    return Math.max(SHORTEST_SILENCE_MS, Math.min(patienceMs / 3, LONGEST_SILENCE_MS));
  }
}
