import type { SendResult } from '@accession/outgoing';
import type { Destination } from './destination-file.ts';
import { joinResults } from './result.ts';
import { isFollowing, sendTo } from './send.ts';
import type { Adapters } from './sending/sending.ts';
import type { SendSettings } from './settings.ts';

interface Lane {
  readonly destination: Destination;
  isAsked: boolean;
  result: Promise<SendResult | undefined>;
}

/** For a command that loads: sends to each destination after each job, beside the loading of the next. */
export class SendsAfterJobs {
  readonly #adapters: Adapters;
  readonly #settings: SendSettings;
  readonly #lanes: readonly Lane[];
  readonly #closed = new AbortController();
  readonly #signal: AbortSignal;

  constructor(adapters: Adapters, settings: SendSettings, destinations: readonly Destination[], signal: AbortSignal) {
    this.#adapters = adapters;
    this.#settings = settings;
    this.#lanes = destinations.map((destination) => ({
      destination,
      isAsked: false,
      result: Promise.resolve(undefined),
    }));
    this.#signal = AbortSignal.any([signal, this.#closed.signal]);
  }

  /** However often it is called during a send, one more send follows. */
  ask(): void {
    for (const lane of this.#lanes.filter(({ isAsked }) => !isAsked)) {
      lane.isAsked = true;
      lane.result = lane.result.then((earlier) => {
        lane.isAsked = false;
        return this.#send(lane.destination, earlier);
      });
      // It is awaited only in `results`.
      lane.result.catch(() => {});
    }
  }

  /** Waits for all sends, and gives one result for each destination that follows the jobs. */
  async results(): Promise<SendResult[]> {
    return (await Promise.all(this.#lanes.map(({ result }) => result))).filter((result) => result !== undefined);
  }

  /** Stops what is still being sent. */
  async close(): Promise<void> {
    this.#closed.abort();
    await Promise.allSettled(this.#lanes.map(({ result }) => result));
  }

  async #send(destination: Destination, earlier: SendResult | undefined): Promise<SendResult | undefined> {
    if (!(await isFollowing(this.#adapters, destination))) return earlier;
    // Long enough for the lease of a process that has died elsewhere to run out.
    const patienceMs = (this.#settings.LEASE_SECONDS + 1) * 1000;
    const options = { signal: this.#signal, isAutomatic: true, patienceMs };
    return joinResults(earlier, await sendTo(this.#adapters, this.#settings, destination, options));
  }
}
