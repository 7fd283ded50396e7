import { dayViewKey, outdatedKey, packKey } from '@accession/query-api';
import type { Storage } from '@accession/storage';
import { readArchivedHead } from './archive/archive-file.ts';
import type { Day } from './days.ts';
import type { Buckets } from './stash.ts';
import { type ListHead, readHead } from './stored-list.ts';

/**
 * How far a day has come, as its two markers tell. A marker is the file that is written last for a day: its deposits
 * in the archive, and its own view or its pack in the API.
 */
export interface DayHeads {
  readonly day: Day;
  readonly archived: ListHead | undefined;
  /** It is also `undefined` if the marker is outdated. */
  readonly published: ListHead | undefined;
  /** The API still serves the day as it was before its archive was replaced. */
  readonly isOutdated?: boolean;
  /** The API's marker that this run made outdated. Its views are still as it describes them. */
  readonly withdrawn?: ListHead | undefined;
  /** This run made the archive final, with just the deposits that `published` was built from. */
  readonly gainedNothing?: boolean;
}

const DAYS_AT_ONCE = 16;

/** Gives `undefined` if the API has no marker for the day. */
export async function readPublishedHead(query: Storage, day: Day): Promise<ListHead | undefined> {
  return (await readHead(query, dayViewKey(day))) ?? readHead(query, packKey(day));
}

export async function readHeads({ archive, query }: Buckets, days: readonly Day[]): Promise<DayHeads[]> {
  const read = async (day: Day): Promise<DayHeads> => {
    const archived = await readArchivedHead(archive, day);
    const published = await readPublishedHead(query, day);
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
