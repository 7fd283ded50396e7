import { type Database, openScratchDatabase } from '@accession/disk';
import { readArchived } from '../archive/archive-file.ts';
import { addDays, type Day, startOf } from '../days.ts';
import type { Stash } from '../stash.ts';
import { DayNotFetched, type DepositSource } from './deposit-source.ts';
import { type Deposit, depositOf, fetchPage, type LagottoAccess } from './lagotto-page.ts';

const KEPT_FOR_DAYS = 7;
const MOST_WALKS = 5;

/** Takes those of the deposits that are new, and says how many they were. */
type TakeNew = (deposits: readonly Deposit[]) => number;

export function lagottoSource(lagotto: LagottoAccess): DepositSource {
  return {
    isAppendOnly: false,
    isCompressed: false,
    mayHaveLost: (day, now) => now > startOf(addDays(day, KEPT_FOR_DAYS)),
    async fetch(day, take, stash) {
      const seen = await openScratchDatabase(
        stash.scratch,
        'CREATE TABLE seen (id TEXT PRIMARY KEY) WITHOUT ROWID; BEGIN',
      );
      const takeNew: TakeNew = (deposits) => withoutRepeats(seen, deposits).map(({ text }) => take(text)).length;
      try {
        await walkUntilWhole(lagotto, day, takeNew, stash);
        await readArchived(stash.archive, day, (deposit, text) => takeNew([depositOf(deposit, text)]));
      } finally {
        seen.close();
      }
    },
  };
}

// Pages are cut from a list in order of last change, so a deposit that changes meanwhile hides another.
async function walkUntilWhole(lagotto: LagottoAccess, day: Day, takeNew: TakeNew, stash: Stash): Promise<void> {
  let [found, stated] = [0, 0];
  for (let walk = 1; walk <= MOST_WALKS; walk++) {
    for (let number = 1, last = 1; number <= last; number++) {
      const page = await fetchPage(lagotto, day, number, stash);
      found += takeNew(page.deposits);
      // The highest, or a deposit that was found and then deleted would stand in for one that was missed.
      stated = Math.max(stated, page.total);
      last = page.deposits.length > 0 ? page.totalPages : number;
      if (walk > 1 && found >= stated) return;
    }
    if (found >= stated) return;
    stash.log.warn(
      `Lagotto has given ${found} of the ${stated} deposits of ${day} after walk ${walk} through its pages`,
    );
  }
  throw new DayNotFetched(
    day,
    `Lagotto states ${stated} deposits, and gave ${found} in ${MOST_WALKS} walks through its pages`,
  );
}

function withoutRepeats(seen: Database, deposits: readonly Deposit[]): Deposit[] {
  const identities = JSON.stringify(deposits.map(({ identity }) => identity));
  const insert = 'INSERT OR IGNORE INTO seen SELECT value FROM json_each(?) RETURNING id';
  const unseen = new Set(seen.all<[string]>(insert, identities).flat());
  return deposits.filter(({ identity }) => unseen.delete(identity));
}
