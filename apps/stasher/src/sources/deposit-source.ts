import type { Day } from '../days.ts';
import type { Stash } from '../stash.ts';

export interface DepositSource {
  /** Its deposits keep their text and their order, so a day with no more of them than before is the same. */
  readonly isAppendOnly: boolean;
  /** Whether its days are archived with gzip. */
  readonly isCompressed: boolean;
  /** Its deposits have a `record`. A day that was archived without gains them when it is next fetched. */
  readonly namesRecords?: boolean;
  /** Whether it may already have deleted some of that day's deposits. */
  mayHaveLost(day: Day, now: Date): boolean;
  /**
   * Hands over each of the day's deposits once, as JSON text, with those that only the partial day in the archive
   * still has. Throws `DayNotFetched` if it cannot get them all.
   */
  fetch(day: Day, take: (deposit: string) => void, stash: Stash): Promise<void>;
  /** The days that have deposits, if it can tell. */
  readonly days?: readonly Day[];
  /** The days that have gained deposits since the last `finish`. They are fetched even if the archive has them as final. */
  readonly gained?: ReadonlySet<Day>;
  /** Called once no final day of the archive lacks a deposit, so that the source can remember how far it has come. */
  finish?(): Promise<void>;
}

/** Gives the source for one run. */
export type OpenSource = (stash: Stash) => Promise<DepositSource>;

/** One day could not be fetched. The others are still fetched, unless the source is down, and still published. */
export class DayNotFetched extends Error {
  override readonly name = 'DayNotFetched';
  readonly sourceIsDown: boolean;

  constructor(day: Day, reason: string, { sourceIsDown = false } = {}) {
    super(`${day} is not archived${sourceIsDown ? ', and no later day was tried' : ''}: ${reason}`);
    this.sourceIsDown = sourceIsDown;
  }
}
