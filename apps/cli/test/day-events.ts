import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The events of every day in a data folder's query API. */
export function eventsIn(data) {
  const days = join(data, 'query', 'collected');
  return readdirSync(days)
    .sort()
    .flatMap((day) => JSON.parse(readFileSync(join(days, day, 'events.json'), 'utf8')).events);
}
