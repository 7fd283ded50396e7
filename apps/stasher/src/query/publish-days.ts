import type { Day } from '../days.ts';
import type { DayHeads } from '../heads.ts';
import { DAY_VIEW } from '../keys.ts';
import type { QuerySettings } from '../settings.ts';
import type { Stash } from '../stash.ts';
import type { DayIndex } from './day-index.ts';
import { publishDay, removeViews } from './publish-day.ts';
import { settleDay } from './settle-day.ts';
import { viewFilesOf } from './view-file.ts';

export interface PublishedDay {
  readonly day: Day;
  /** All of the day's, and not only the new ones. */
  readonly events: number;
  /** Those that were written. */
  readonly files: number;
  readonly partial: boolean;
}

/** Builds the API of each archived day that lacks it, and brings the index up to date. */
export async function publishDays(
  stash: Stash,
  settings: QuerySettings,
  index: DayIndex,
  days: readonly DayHeads[],
): Promise<PublishedDay[]> {
  // Changing a day's deposits removes its marker, so a marker that is there stands for the deposits that are there.
  const due = days.filter(
    ({ archived, published }) => archived && (!published || published.partial > archived.partial),
  );
  await correctIndex(index, days, settings.URL_BASE);

  const done = await publishEmptyDays(stash, settings, index, due.filter(isEmpty));
  for (const heads of due.filter((heads) => !isEmpty(heads))) {
    stash.signal.throwIfAborted();
    const known = index.get(heads.day);
    const { files, ...counts } =
      known && (await settleDay(stash, settings, heads))
        ? { ...known, partial: false, files: 1 }
        : await publishDay(stash, settings, heads);
    index.set(heads.day, counts);
    done.push({ day: heads.day, events: counts.total, files, partial: counts.partial });
  }
  await stash.checkTurn();
  await index.save(settings.URL_BASE);
  return done.sort((a, b) => a.day.localeCompare(b.day));
}

async function correctIndex(index: DayIndex, days: readonly DayHeads[], urlBase: string): Promise<void> {
  await index.discover();
  for (const { day, published } of days) if (published) await index.mend(day, published);
  // An entry that calls a day final must not outlive a crash in the middle of making that day again.
  const withdrawn = days.filter(({ day, published }) => !published && index.get(day)?.partial === false);
  for (const { day } of withdrawn) index.delete(day);
  if (withdrawn.length > 0) await index.save(urlBase);
}

function isEmpty({ archived }: DayHeads): boolean {
  return archived?.total === 0 && !archived.partial;
}

// After a long pause there are hundreds of these, so they are written together.
async function publishEmptyDays(
  stash: Stash,
  { URL_BASE }: QuerySettings,
  index: DayIndex,
  days: readonly DayHeads[],
): Promise<PublishedDay[]> {
  if (days.length === 0) return [];
  for (const { day } of days) await removeViews(stash, day, () => true);
  await stash.checkTurn();
  await stash.query.writeAll(
    days.map(({ day }) => viewFilesOf(day, URL_BASE)({ view: DAY_VIEW, total: 0, events: [] })),
  );
  for (const { day } of days) index.set(day, { total: 0, partial: false, sources: new Map() });
  return days.map(({ day }) => ({ day, events: 0, files: 1, partial: false }));
}
