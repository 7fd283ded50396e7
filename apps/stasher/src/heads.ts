import type { Day } from './days.ts';
import { dayViewKey, depositsKey, outdatedKey } from './keys.ts';
import type { Buckets } from './stash.ts';
import { type ListHead, readHead } from './stored-list.ts';

/** How far a day has come, as its two marker files tell. */
export interface DayHeads {
  readonly day: Day;
  readonly archived: ListHead | undefined;
  /** A marker that is outdated counts as none. */
  readonly published: ListHead | undefined;
  /** The API still serves the day as it was before its archive was replaced. */
  readonly isOutdated?: boolean;
  /** The API's marker that this run made outdated. Its views are still as it describes them. */
  readonly withdrawn?: ListHead | undefined;
  /** This run made the archive final, with just the deposits that `published` was built from. */
  readonly gainedNothing?: boolean;
}

const DAYS_AT_ONCE = 16;

export async function readHeads({ archive, query }: Buckets, days: readonly Day[]): Promise<DayHeads[]> {
  const read = async (day: Day): Promise<DayHeads> => {
    const archived = await readHead(archive, depositsKey(day));
    const published = await readHead(query, dayViewKey(day));
    // With no archive, the views are all that there is of the day.
    const isOutdated = archived && published && (await query.readStart(outdatedKey(day), 1)) !== undefined;
    return isOutdated ? { day, archived, published: undefined, isOutdated } : { day, archived, published };
  };
  const heads: DayHeads[] = [];
  for (let start = 0; start < days.length; start += DAYS_AT_ONCE) {
    heads.push(...(await Promise.all(days.slice(start, start + DAYS_AT_ONCE).map(read))));
  }
  return heads;
}
