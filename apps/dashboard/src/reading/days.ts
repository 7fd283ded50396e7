import type { DayEntry } from '@accession/query-api';

export const SPANS = ['month', 'year', 'all'] as const;
export type Span = (typeof SPANS)[number];

/** One bar of the chart: a day like `2026-03-01`, or a month like `2026-03`. */
export interface Period {
  readonly name: string;
  readonly changes: number;
}

const DAY_MS = 24 * 60 * 60 * 1000;
const SPAN_DAYS = { month: 30, year: 365 };

/** The chart's bars: one for every day of the span up to today, or for every month if the span is over a year. */
export function periodsOf(days: readonly DayEntry[], span: Span, now: Date): Period[] {
  const sinceFirst = Math.floor((now.getTime() - Date.parse(days[0]?.day ?? now.toISOString())) / DAY_MS) + 1;
  const count = span === 'all' ? Math.max(sinceFirst, SPAN_DAYS.month) : SPAN_DAYS[span];
  const totals = new Map(days.map((entry) => [entry.day, entry['total-events']]));
  const periods = new Map<string, number>();
  for (let ago = count - 1; ago >= 0; ago--) {
    const day = new Date(now.getTime() - ago * DAY_MS).toISOString().slice(0, 10);
    const name = count > SPAN_DAYS.year ? day.slice(0, 7) : day;
    periods.set(name, (periods.get(name) ?? 0) + (totals.get(day) ?? 0));
  }
  return [...periods].map(([name, changes]) => ({ name, changes }));
}
