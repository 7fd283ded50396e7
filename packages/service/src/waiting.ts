import { setTimeout as sleep } from 'node:timers/promises';

/** Waits that long, or until the signal fires. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => {});
}

/** Fails with "`what` took more than … s" if the work has not ended by then. The work itself is not stopped. */
export async function withDeadline<T>(work: Promise<T>, ms: number, what: string): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`${what} took more than ${ms / 1000} s`)), ms);
  });
  return Promise.race([work, deadline]).finally(() => clearTimeout(timer));
}

export interface RetryOptions {
  /** How long to keep trying after the first failure. `Infinity` suits a service that waits for its server. */
  readonly forMs: number;
  /** Whether another try could help. By default it always could. */
  readonly when?: (error: unknown) => boolean;
  readonly onRetry?: (error: unknown, waitMs: number) => void;
  readonly signal?: AbortSignal;
}

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 5000;

/** Tries the work again after ever longer waits. When time is up or the signal fires, its last error is thrown. */
export async function retry<T>(work: () => Promise<T>, options: RetryOptions): Promise<T> {
  let deadline: number | undefined;
  for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
    try {
      return await work();
    } catch (error) {
      // Counted from the start, work that fails by running out of time would never be tried again.
      deadline ??= Date.now() + options.forMs;
      if (options.when?.(error) === false || Date.now() + waitMs > deadline) throw error;
      options.onRetry?.(error, waitMs);
      await pause(waitMs, options.signal);
      if (options.signal?.aborted) throw error;
    }
  }
}
