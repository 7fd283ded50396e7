import { UsageError } from '@accession/config';
import { messageOf, runOnSchedule } from '@accession/service';
import { type DayChoice, rangeOf } from './day-range.ts';
import { addDays, type Day, dayOf, RECENT_DAYS, withDaysBetween } from './days.ts';
import { DayIndex } from './query/day-index.ts';
import type { StasherSettings } from './settings.ts';
import type { OpenSource } from './sources/deposit-source.ts';
import { type StashAdapters, underLease } from './stash.ts';
import { stashDays, type TaskReport } from './stash-days.ts';
import { watchPublishFile } from './watch-publish-file.ts';

export interface Schedule {
  readonly openSource: OpenSource;
  readonly fromLedger: boolean;
  readonly choice: DayChoice;
  readonly signal: AbortSignal;
  readonly onReport: (report: TaskReport) => void;
}

/** Stashes now, at each tick and when `publish.yaml` changes, until the signal fires. What one run fails to do, the next takes up. */
export async function stashOnSchedule(
  adapters: StashAdapters,
  settings: StasherSettings,
  { openSource, fromLedger, choice, signal, onReport }: Schedule,
): Promise<void> {
  const firstDue = addDays(dayOf(new Date()), -1);
  const stashDueDays = (): Promise<TaskReport> =>
    underLease(adapters, settings, { signal }, async (stash) => {
      const index = await DayIndex.read(stash.query);
      await index.discover();
      const range = rangeOf(choice, 1, dayOf(stash.now));
      const source = await openSource(stash);
      if (choice.days || choice.from)
        return stashDays(stash, settings, index, { ...range, source, publish: true, fromLedger });
      const unlisted = source.days?.filter((day) => day <= range.until && !index.get(day)) ?? [];
      const missed = missedDays(range.until, [...index.days, firstDue]);
      const task = {
        from: missed[0] ?? range.from,
        until: range.until,
        days: [...new Set([...unlisted, ...missed])].sort(),
      };
      return stashDays(stash, settings, index, { ...task, source, publish: true, fromLedger });
    });
  const stashAndReport = (): Promise<void> =>
    stashDueDays().then(onReport, (error) => {
      if (error instanceof UsageError) throw error;
      if (!signal.aborted) adapters.log.error(`${messageOf(error)}; the next run tries again`);
    });
  // With Lagotto there is no lease to keep two runs apart.
  let lastRun = Promise.resolve();
  const run = (): Promise<void> => {
    lastRun = lastRun.then(stashAndReport);
    return lastRun;
  };

  adapters.log.info(`stashing now, and at "${settings.STASH_CRON_PATTERN.text}" (UTC)`);
  const failure = new AbortController();
  const ended = AbortSignal.any([signal, failure.signal]);
  await Promise.all([
    watchPublishFile(settings.ACCESSION_DATA, ended, run),
    runOnSchedule(settings.STASH_CRON_PATTERN, run, { zone: 'UTC', signal: ended }),
  ]).finally(() => failure.abort());
}

/** Every day since the first known one. Of the known days before the recent ones, only the last counts. */
function missedDays(until: Day, known: readonly Day[]): Day[] {
  const days = [...known, until].filter((day) => day <= until).sort();
  const start = days.findLastIndex((day) => day <= addDays(until, 1 - RECENT_DAYS));
  return withDaysBetween(days.slice(Math.max(start, 0)));
}
