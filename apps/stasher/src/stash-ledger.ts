import type { JobStore, Ledger } from '@accession/jobs';
import { archiveDays } from './archive/archive-days.ts';
import { addDays, type Day, dayOf, daysBetween, RECENT_DAYS, startOf } from './days.ts';
import { readHeads } from './heads.ts';
import { DayIndex } from './query/day-index.ts';
import { type PublishedDay, publishDays } from './query/publish-days.ts';
import type { StashSettings } from './settings.ts';
import { ledgerSource } from './sources/ledger.ts';
import { inTurn, type StashAdapters, type StashOptions } from './turn.ts';

export interface Stashed {
  /** A path, or `s3://bucket`. */
  readonly archive: string;
  readonly query: string;
  /** The days that were written, in order. None if nothing changed. */
  readonly days: readonly PublishedDay[];
}

/** Brings the archive and the query API up to date with the ledger, from its first change up to now. */
export function stashLedger(
  adapters: StashAdapters & { readonly jobs: JobStore },
  settings: StashSettings,
  options: StashOptions,
): Promise<Stashed> {
  const { ledger } = adapters.jobs;
  return inTurn(adapters, settings, options, async (stash) => {
    const where = { archive: stash.archive.location, query: stash.query.location };
    const today = dayOf(stash.now);
    const first = await firstDayOf(ledger, today);
    if (first === undefined) return { ...where, days: [] };

    const index = await DayIndex.read(stash.query);
    // For older days the index is believed, so that runs stay quick over the years.
    const recent = addDays(today, -RECENT_DAYS);
    const days = daysBetween(first, today).filter((day) => day >= recent || index.get(day)?.partial !== false);
    const begun = index.days.filter((day) => day < first && index.get(day)?.partial);
    const { heads } = await archiveDays(stash, ledgerSource(ledger), await readHeads(stash, [...begun, ...days]));
    return { ...where, days: await publishDays(stash, settings, index, heads) };
  });
}

async function firstDayOf(ledger: Ledger, today: Day): Promise<Day | undefined> {
  for await (const { committedAt } of ledger.changes(new Date(0), startOf(addDays(today, 1)))) {
    return dayOf(new Date(committedAt));
  }
  return undefined;
}
