import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats the check until it neither throws nor gives `false`, and gives its result. */
export async function eventually<T>(check: () => T | false | Promise<T | false>, withinMs = 60_000): Promise<T> {
  const deadline = Date.now() + withinMs;
  for (let waitMs = 10; ; waitMs = Math.min(waitMs * 1.5, 200)) {
    try {
      const result = await check();
      if (result !== false) return result;
      throw new Error(`still false after ${withinMs / 1000} s: ${check}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(waitMs);
  }
}
