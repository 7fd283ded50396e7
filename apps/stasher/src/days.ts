import type { Day } from '@accession/query-api';

export type { Day };

/** How far back the markers of days are looked at, unless a user says otherwise. */
export const RECENT_DAYS = 100;

/** A longer time with no deposit gets no empty days. It is more likely the work of a wrong clock. */
const LONGEST_GAP_DAYS = 366;

const DAY_MS = 24 * 60 * 60 * 1000;

/** A commit that was stamped just before midnight may become visible just after it. */
const FINAL_AFTER_MS = 10 * 60 * 1000;

export function dayOf(moment: Date): Day {
  return moment.toISOString().slice(0, 10);
}

export function isDay(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && dayOf(startOf(text)) === text;
}

export function startOf(day: Day): Date {
  return new Date(day);
}

export function addDays(day: Day, count: number): Day {
  return dayOf(new Date(startOf(day).getTime() + count * DAY_MS));
}

/** Both are included. */
export function daysBetween(first: Day, last: Day): Day[] {
  const length = (startOf(last).getTime() - startOf(first).getTime()) / DAY_MS + 1;
  return Array.from({ length }, (_, index) => addDays(first, index));
}

/** The days in order, with those between them wherever the gap is not too long. */
export function withDaysBetween(days: readonly Day[]): Day[] {
  const sorted = [...new Set(days)].sort();
  return sorted.flatMap((day, index) => {
    const next = sorted[index + 1];
    return next && next <= addDays(day, LONGEST_GAP_DAYS) ? daysBetween(day, addDays(next, -1)) : [day];
  });
}

/** Whether the day can gain nothing more, if all clocks are right. */
export function isFinal(day: Day, now: Date): boolean {
  return now.getTime() >= startOf(day).getTime() + DAY_MS + FINAL_AFTER_MS;
}
