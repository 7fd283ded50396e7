import { json } from 'node:stream/consumers';
import type { Storage } from '@accession/storage';
import { type Day, INDEX_KEY } from './keys.ts';

/** One day of `index.json`. */
export interface DayEntry {
  readonly day: Day;
  readonly 'total-events': number;
  readonly partial?: true;
  readonly sources: readonly { readonly source_id: string; readonly 'total-events': number }[];
}

/** The days that `index.json` lists, oldest first. */
export async function readDays(query: Storage): Promise<DayEntry[]> {
  if (!(await query.readStart(INDEX_KEY, 1))) return [];
  return ((await json(query.read(INDEX_KEY))) as { days: DayEntry[] }).days;
}
