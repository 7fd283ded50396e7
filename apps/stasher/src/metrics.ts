import { gauge, type Monitor } from '@accession/service';
import { addDays, startOf } from './days.ts';
import { DayIndex } from './query/day-index.ts';
import type { Buckets } from './stash.ts';

/** The gauge reads the API's index, so it is right after a restart, and whichever process wrote the day. */
export function measureStash(monitor: Monitor, { query }: Buckets): void {
  const age = async (): Promise<number | undefined> => {
    const day = (await DayIndex.read(query)).days.at(-1);
    return day === undefined ? undefined : Math.max(0, Date.now() - startOf(addDays(day, 1)).getTime()) / 1000;
  };
  const help = 'The time since the end of the last day in the query API; 0 if that is today.';
  monitor.add(gauge('accession_last_stashed_day_age_seconds', help, age));
}
