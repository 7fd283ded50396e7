import { UsageError } from '@accession/config';
import { addDays, type Day } from './days.ts';

/** What `--days`, `--from` and `--until` say. */
export interface DayChoice {
  readonly days?: number | undefined;
  readonly from?: Day | undefined;
  readonly until?: Day | undefined;
}

/** Both are included. */
export interface DayRange {
  readonly from: Day;
  readonly until: Day;
}

/** A range ends yesterday, and is `usualDays` long, as far as the choice leaves that open. */
export function rangeOf(choice: DayChoice, usualDays: number, today: Day): DayRange {
  const { days, from: first, until: last } = choice;
  if (days && first && last) throw new UsageError('--days, --from and --until are all given: give at most two of them');
  const yesterday = addDays(today, -1);
  const until = last ?? (first && days ? addDays(first, days - 1) : first === today ? today : yesterday);
  const from = first ?? addDays(until, 1 - (days ?? usualDays));
  const future = [from, until].find((day) => day > today);
  if (future)
    throw new UsageError(`${future} has not begun: the last day that can be stashed is today, ${today} (UTC)`);
  if (from > until) throw new UsageError(`--from ${from} is after --until ${until}`);
  return { from, until };
}
