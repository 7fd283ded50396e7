import type { TitleKeys } from '@accession/decisions';
import { seatNote } from '@accession/outgoing';
import type { BulkNotes } from '../sending/notes.ts';

/** What a destination with `prefer` remembers of one record. A *seat* is an id that a title has there. */
export interface Entry {
  /** Its outgoing id. */
  readonly id: string;
  readonly source: string;
  /** Of its newest change. */
  readonly position: number;
  readonly job: string;
  /** But for `prefer`, the destination would get it. */
  readonly isOffered: boolean;
  /** A record that has gone keeps its last ones, so that its seat can pass to another record of its title. */
  readonly keys?: TitleKeys | undefined;
  /** Every number under which it has ever been listed. */
  readonly links: readonly string[];
  /** Every seat that its title has had, the latest first. */
  readonly seats: readonly string[];
  /** The position of the change for which the rest was decided. */
  readonly seatedAt?: number;
  /** That of its title, while it is offered. */
  readonly seat?: string | undefined;
  /** The record that is sent in its place. */
  readonly preferred?: string | undefined;
  /** The seats that have its text, and that no title needs any more. */
  readonly vacates?: readonly string[] | undefined;
}

export async function readEntries(notes: BulkNotes, ids: readonly string[]): Promise<Map<string, Entry>> {
  const found = await notes.getAll<Entry>(ids.map(seatNote));
  return new Map([...found.values()].map((entry) => [entry.id, entry]));
}

export function asNotes(entries: readonly Entry[]): Record<string, Entry> {
  return Object.fromEntries(entries.map((entry) => [seatNote(entry.id), entry]));
}
