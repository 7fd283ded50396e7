import type { Note } from '@accession/records';
import { type Contents, type Job, NO_CONTENTS, requestOf } from './model/job.ts';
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
export function nameOf({ origin, operation }: Job): string {
  switch (origin.kind) {
    case 'delivery':
      return origin.name;
    case 'undo':
      return `undo of ${shortId(origin.job)}`;
    case 'adoption':
      return 'the catalogue as it was found';
    case 'request':
      return `${operation} request`;
  }
}

/** The name of its file, if it has one. */
export function deliveryOf(job: Job | undefined): string | null {
  return job?.origin.kind === 'delivery' ? job.origin.name : null;
}

/** The id of the job that it takes back, if it is an undo. */
export function undoneBy(job: Job | undefined): string | null {
  return job?.origin.kind === 'undo' ? job.origin.job : null;
}

export function entriesOf({ origin }: Job): Contents['entries'] {
  return (origin.kind === 'delivery' ? origin : NO_CONTENTS).entries;
}

/** What the command and the dashboard give as JSON. It has the same keys for every kind of job. */
export function jobJson(job: Job): Record<string, unknown> {
  const { id, state, total, counts, notes, error, pruned, createdAt, modifiedAt } = job;
  const origin = { delivery: deliveryOf(job), undoes: undoneBy(job), entries: entriesOf(job) };
  const progress = { state, total, counts, notes, error: error?.message ?? null, pruned };
  return { id, ...origin, ...requestOf(job), ...progress, createdAt, modifiedAt };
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
