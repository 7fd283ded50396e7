import type { Logger } from '@accession/logger';
import { messageOf } from './errors.ts';
import { pause } from './waiting.ts';

interface Watch {
  readonly log: Logger;
  readonly signal: AbortSignal;
}

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;

/** Tries the work after ever longer waits, until it returns or the signal fires. It never throws. */
export async function untilDone(what: string, { log, signal }: Watch, work: () => Promise<void>): Promise<void> {
  for (let waitMs = FIRST_WAIT_MS; !signal.aborted; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
    try {
      return await work();
    } catch (error) {
      if (!signal.aborted) log.error(`${what} failed: ${messageOf(error)}; trying again in ${waitMs / 1000} s`);
      await pause(waitMs, signal);
    }
  }
}

/** Work that is done when asked for. However often it is asked for meanwhile, one more run follows. */
export class OnDemand {
  readonly #run: () => Promise<void>;
  #last: Promise<void> = Promise.resolve();
  #isAsked = false;

  constructor(what: string, watch: Watch, work: () => Promise<void>) {
    this.#run = () => untilDone(what, watch, work);
  }

  ask(): void {
    if (this.#isAsked) return;
    this.#isAsked = true;
    this.#last = this.#last.then(() => {
      this.#isAsked = false;
      return this.#run();
    });
  }

  idle(): Promise<void> {
    return this.#last;
  }
}
