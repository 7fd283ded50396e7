import type { Day } from '../days.ts';
import type { Stash } from '../stash.ts';

export interface DepositSource {
  /** Whether it may already have deleted some of that day's deposits. */
  mayHaveLost(day: Day, now: Date): boolean;
  /** Hands over each of the day's deposits once, as JSON text. Throws `DayNotFetched` if it cannot get them all. */
  fetch(day: Day, take: (deposit: string) => void, stash: Stash): Promise<void>;
}

/** It costs that day. Other days are still fetched, unless the source is down, and still published. */
export class DayNotFetched extends Error {
  override readonly name = 'DayNotFetched';
  readonly sourceIsDown: boolean;

  constructor(day: Day, reason: string, { sourceIsDown = false } = {}) {
    super(`${day} is not archived${sourceIsDown ? ', and no later day was tried' : ''}: ${reason}`);
    this.sourceIsDown = sourceIsDown;
  }
}
