import type { Note } from '@accession/records';
import type { Job } from './model/job.ts';
import { STATUSES } from './model/outcome.ts';

const NOTES: Readonly<Record<Note['kind'], [one: string, many: string]>> = {
  repaired: [
    'repair was made while reading; its outcome says which',
    'repairs were made while reading; the outcomes say which',
  ],
  'no-001': [
    'record has no 001, so a correction will be a new record',
    'records have no 001, so a correction will be a new record',
  ],
  'graph-name-dropped': [
    'record stood in a named graph, whose name was dropped',
    'records stood in named graphs, whose names were dropped',
  ],
  'keys-dropped': [
    'JSON-LD object had keys that its context does not define; its outcome names them',
    'JSON-LD objects had keys that their context does not define; the outcomes name them',
  ],
  'values-removed': ['earlier RDF value went', 'earlier RDF values went'],
  'nothing-to-delete': [
    'deletion named an id that this source does not hold',
    'deletions named ids that this source does not hold',
  ],
};

/** Every command and page takes the beginning of a job's id in its place. */
export function shortId(id: string): string {
  return id.slice(0, 8);
}

/** What people call a job. */
export function nameOf({ delivery, undoes, operation }: Job): string {
  return delivery ?? (undoes === null ? `${operation} request` : `undo of ${shortId(undoes)}`);
}

/** Like "1,060 created, 3 rejected". */
export function describeCounts({ counts }: Job): string {
  return STATUSES.filter((status) => counts[status] > 0)
    .map((status) => `${counts[status].toLocaleString('en')} ${status}`)
    .join(', ');
}

/** A sentence for each kind of note on its records. */
export function describeNotes({ notes }: Job): string[] {
  return Object.entries(notes).map(
    ([kind, count]) => `${count.toLocaleString('en')} ${NOTES[kind as Note['kind']][count === 1 ? 0 : 1]}`,
  );
}
