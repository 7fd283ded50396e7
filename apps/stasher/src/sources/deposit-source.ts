import type { Day } from '../days.ts';
import type { Stash } from '../stash.ts';

export interface DepositSource {
  /** Whether it may already have deleted some of that day's deposits. */
  mayHaveLost(day: Day, now: Date): boolean;
  /** Hands over each of the day's deposits once, as JSON text. Throws `ShortDay` if it cannot get them all. */
  fetch(day: Day, take: (deposit: string) => void, stash: Stash): Promise<void>;
}

/** It costs that day, and other days may still succeed. */
export class ShortDay extends Error {
  override readonly name = 'ShortDay';
}
