import { UsageError } from '@accession/config';
import { messageOf, runOnSchedule } from '@accession/service';
import { type DayChoice, type DayRange, rangeOf } from './day-range.ts';
import { addDays, type Day, dayOf, RECENT_DAYS } from './days.ts';
import { DayIndex } from './query/day-index.ts';
import type { StasherSettings } from './settings.ts';
import type { DepositSource } from './sources/deposit-source.ts';
import { stashDays, type TaskReport } from './stash-days.ts';
import { inTurn, type StashAdapters } from './turn.ts';

export interface Schedule {
  readonly source: DepositSource;
  readonly choice: DayChoice;
  readonly signal: AbortSignal;
  readonly onReport: (report: TaskReport) => void;
}

/** Stashes now and at each tick, until the signal fires. What one run fails to do, the next takes up. */
export async function stashOnSchedule(
  adapters: StashAdapters,
  settings: StasherSettings,
  { source, choice, signal, onReport }: Schedule,
): Promise<void> {
  const firstDue = addDays(dayOf(new Date()), -1);
  const stashDueDays = (): Promise<TaskReport> =>
    inTurn(adapters, settings, { signal }, async (stash) => {
      const index = await DayIndex.read(stash.query);
      await index.discover();
      const range = rangeOf(choice, 1, dayOf(stash.now));
      const due = choice.days || choice.from ? range : withMissedDays(range, [...index.days, firstDue]);
      return stashDays(stash, settings, index, { ...due, source, publish: true });
    });
  const run = (): Promise<void> =>
    stashDueDays().then(onReport, (error) => {
      if (error instanceof UsageError) throw error;
      if (!signal.aborted) adapters.log.error(`${messageOf(error)}; the next run tries again`);
    });

  adapters.log.info(`stashing now, and at "${settings.STASH_CRON_PATTERN.text}" (UTC)`);
  await runOnSchedule(settings.STASH_CRON_PATTERN, run, { zone: 'UTC', signal, atOnce: true });
}

/** Goes back to the first known day. Past the recent days, it goes only as far as the last known one. */
function withMissedDays({ until }: DayRange, known: readonly Day[]): DayRange {
  const days = [...known, until].sort();
  const recent = addDays(until, 1 - RECENT_DAYS);
  return { from: days.findLast((day) => day <= recent) ?? days[0] ?? until, until };
}
