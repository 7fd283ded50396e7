import type { TitleKeys } from '@accession/decisions';
import { preferNote } from '@accession/outgoing';
import type { BulkNotes } from '../sending/notes.ts';

/**
 * What a destination with `prefer` remembers of one record. A title id is the id under which the destination has a
 * title. It is the outgoing id of the first record that was sent for the title, and stays when another record is
 * preferred.
 */
export interface Entry {
  /** Its outgoing id. */
  readonly id: string;
  readonly source: string;
  /** The position and the job of its newest change. */
  readonly position: number;
  readonly job: string;
  /** The destination would get it if it had no `prefer`. */
  readonly isCandidate: boolean;
  /** What its title is matched by. A deleted record keeps them, so that its title id can pass to another record. */
  readonly keys?: TitleKeys | undefined;
  /** Every number under which it has ever been listed. */
  readonly links: readonly string[];
  /** Every id that its title has had, the latest first. */
  readonly titleIds: readonly string[];
  /** The position of the change for which the rest was decided. */
  readonly decidedAt?: number;
  /** The id of its title, while it is a candidate. */
  readonly titleId?: string | undefined;
  /** The record that is sent in its place. */
  readonly preferred?: string | undefined;
  /** The ids under which the destination has this record's text, and that no title needs any more. */
  readonly idsToDelete?: readonly string[] | undefined;
}

export async function readEntries(notes: BulkNotes, ids: readonly string[]): Promise<Map<string, Entry>> {
  const found = await notes.getAll<Entry>(ids.map(preferNote));
  return new Map([...found.values()].map((entry) => [entry.id, entry]));
}

export function asNotes(entries: readonly Entry[]): Record<string, Entry> {
  return Object.fromEntries(entries.map((entry) => [preferNote(entry.id), entry]));
}
