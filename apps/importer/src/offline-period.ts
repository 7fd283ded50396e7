import { parsed, type Value } from '@accession/config';

/** The hours of each day in which no chunk is started, in local time. */
export interface OfflinePeriod {
  readonly startHour: number;
  readonly hours: number;
}

export const offlinePeriod: Value<OfflinePeriod> = parsed('a starting hour 0-23 and a length in hours', (text) => {
  const [, start, length] = /^\s*(\d+)\s*,\s*(\d+(?:\.\d+)?)\s*$/.exec(text) ?? [];
  const period = { startHour: Number(start), hours: Number(length) };
  return period.startHour <= 23 && period.hours <= 24 ? period : undefined;
});

export function isOffline(period: OfflinePeriod | undefined, now: Date): boolean {
  if (!period) return false;
  const hour = now.getHours() + now.getMinutes() / 60;
  return (hour - period.startHour + 24) % 24 < period.hours;
}
