import type { JobStore } from '@accession/jobs';
import { archiveDays } from './archive/archive-days.ts';
import { addDays, type Day, dayOf, RECENT_DAYS, withDaysBetween } from './days.ts';
import { readHeads } from './heads.ts';
import { DayIndex } from './query/day-index.ts';
import { type PublishedDay, publishDays } from './query/publish-days.ts';
import { readRecipe } from './query/recipe.ts';
import type { StashSettings } from './settings.ts';
import type { DepositSource } from './sources/deposit-source.ts';
import { ledgerSource } from './sources/ledger.ts';
import { type StashAdapters, type StashOptions, underLease } from './stash.ts';

export interface Stashed {
  /** A path, or `s3://bucket`. */
  readonly archive: string;
  readonly query: string;
  /** The days that were written, in order. None if nothing changed. */
  readonly days: readonly PublishedDay[];
}

/** Brings the archive and the query API up to date with the feed and `publish.yaml`. If that file is wrong, it throws and writes nothing. */
export function stashLedger(
  adapters: StashAdapters & { readonly jobs: JobStore },
  settings: StashSettings,
  options: StashOptions,
): Promise<Stashed> {
  return underLease(adapters, settings, options, async (stash) => {
    const where = { archive: stash.archive.location, query: stash.query.location };
    const recipe = await readRecipe(stash.query, settings, true);
    const source = await ledgerSource(adapters.jobs, stash, settings);
    const index = await DayIndex.read(stash.query);
    const due = source.days?.length ? dueDays(source, index, dayOf(stash.now)) : [];
    const { heads } = await archiveDays(stash, source, await readHeads(stash, due));
    const days = await publishDays(stash, recipe, index, heads);
    await source.finish?.();
    return { ...where, days };
  });
}

/** Every day from the first change up to today, and any later one that has changes or was left partial. */
function dueDays({ days = [], gained }: DepositSource, index: DayIndex, today: Day): Day[] {
  const [first = today] = days.toSorted();
  const upToToday = withDaysBetween([...days, ...index.days, today].filter((day) => day >= first && day <= today));
  const all = new Set([...upToToday, ...days, ...index.days.filter((day) => index.get(day)?.partial)]);
  // The markers of older days are not read unless the index calls for it, so that runs stay quick over the years.
  const isRecent = (day: Day): boolean => day >= addDays(today, -RECENT_DAYS) && day <= today;
  return [...all].filter((day) => isRecent(day) || gained?.has(day) || index.get(day)?.partial !== false).sort();
}
