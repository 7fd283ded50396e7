/** A day in UTC, like `2016-04-21`. Days sort as text. */
export type Day = string;

/** How far back the markers of days are looked at, unless a user says otherwise. */
export const RECENT_DAYS = 100;

const DAY_MS = 24 * 60 * 60 * 1000;

/** A commit that was stamped just before midnight may become visible just after it. */
const SETTLING_MS = 10 * 60 * 1000;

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

/** Whether the day can gain nothing more. */
export function isSettled(day: Day, now: Date): boolean {
  return now.getTime() >= startOf(day).getTime() + DAY_MS + SETTLING_MS;
}
