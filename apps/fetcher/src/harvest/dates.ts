const HOUR_MS = 60 * 60 * 1000;

export type Granularity = 'seconds' | 'days';

/** A provider's `responseDate` in ISO 8601. One with no zone is in UTC, as the protocol demands. */
export function timeIn(responseDate = ''): string | undefined {
  const time = Date.parse(/T[\d:.]+$/.test(responseDate) ? `${responseDate}Z` : responseDate);
  return /^\d{4}-\d\d-\d\d/.test(responseDate) && time ? new Date(time).toISOString() : undefined;
}

/** A little before the last harvest began, since a provider may show a change later than it dates it. */
export function fromFor(lastHarvest: string, granularity: Granularity): string {
  const before = (hours: number): string => new Date(Date.parse(lastHarvest) - hours * HOUR_MS).toISOString();
  return granularity === 'seconds' ? `${before(1).slice(0, 19)}Z` : before(24).slice(0, 10);
}
