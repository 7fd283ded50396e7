import type { SendResult } from '@accession/outgoing';
import type { Destination } from './destination-file.ts';
import { joinResults } from './result.ts';
import { isFollowing, sendTo } from './send.ts';
import type { Adapters } from './sending/sending.ts';
import type { SendSettings } from './settings.ts';

interface SendQueue {
  readonly destination: Destination;
  isAsked: boolean;
  result: Promise<SendResult | undefined>;
}

/** For a command that loads. It sends to each destination after each job, while the next job is being loaded. */
export class SendsAfterJobs {
  readonly #adapters: Adapters;
  readonly #settings: SendSettings;
  readonly #queues: readonly SendQueue[];
  readonly #closed = new AbortController();
  readonly #signal: AbortSignal;

  constructor(adapters: Adapters, settings: SendSettings, destinations: readonly Destination[], signal: AbortSignal) {
    this.#adapters = adapters;
    this.#settings = settings;
    this.#queues = destinations.map((destination) => ({
      destination,
      isAsked: false,
      result: Promise.resolve(undefined),
    }));
    this.#signal = AbortSignal.any([signal, this.#closed.signal]);
  }

  /** Asks for a send to each destination. However often it is called during a send, only one more send follows. */
  ask(): void {
    for (const queue of this.#queues.filter(({ isAsked }) => !isAsked)) {
      queue.isAsked = true;
      queue.result = queue.result.then((earlier) => {
        queue.isAsked = false;
        return this.#send(queue.destination, earlier);
      });
      // A failure is thrown later, by `results`. Until then Node must not take it for an unhandled one.
      queue.result.catch(() => {});
    }
  }

  /** Waits for all sends, and gives one result for each destination that follows the jobs. */
  async results(): Promise<SendResult[]> {
    return (await Promise.all(this.#queues.map(({ result }) => result))).filter((result) => result !== undefined);
  }

  /** Stops what is still being sent. */
  async close(): Promise<void> {
    this.#closed.abort();
    await Promise.allSettled(this.#queues.map(({ result }) => result));
  }

  async #send(destination: Destination, earlier: SendResult | undefined): Promise<SendResult | undefined> {
    if (!(await isFollowing(this.#adapters, destination))) return earlier;
    // The wait is long enough for the lease of a process that has died elsewhere to run out.
    const patienceMs = (this.#settings.LEASE_SECONDS + 1) * 1000;
    const options = { signal: this.#signal, isAutomatic: true, patienceMs };
    return joinResults(earlier, await sendTo(this.#adapters, this.#settings, destination, options));
  }
}
