/*
 * The words in which the command and the dashboard describe a job: its name, its counts and its notes.
 */
import type { Note } from '@accession/records';
import { type Job, requestOf } from './model/job.ts';
import { SKIP_REASONS, type SkipReason, STATUSES } from './model/outcome.ts';
import type { StepTally, StoredProfile } from './model/profile.ts';

const NOTES: Readonly<Record<Note['kind'], [one: string, many: string]>> = {
  repaired: [
    'repair was made while reading; its outcome says which',
    'repairs were made while reading; the outcomes say which',
  ],
  'encoded-twice': [
    'record has text that looks encoded twice, and was loaded as it came',
    'records have text that looks encoded twice, and were loaded as they came',
  ],
  'doubtful-encoding': [
    'record does not show its encoding, and was read like the rest of its file; its outcome quotes a word to check',
    'records do not show their encoding, and were read like the rest of their file; the outcomes quote words to check',
  ],
  'unknown-mnemonic': [
    'record has a name in braces that stands for no known character, which was kept as typed',
    'records have names in braces that stand for no known character, which were kept as typed',
  ],
  'relative-iri': [
    'record has a relative IRI and no base, so its IRIs begin with file:///',
    'records have relative IRIs and no base, so their IRIs begin with file:///',
  ],
  'invalid-literal': [
    'value is not one that its datatype allows, and was loaded as it came; its outcome quotes it',
    'values are not ones that their datatypes allow, and were loaded as they came; the outcomes quote them',
  ],
  'doubtful-cell': [
    'title has a cell that does not follow KBART; its outcome says which',
    'titles have cells that do not follow KBART; the outcomes say which',
  ],
  'no-001': [
    'record has no 001, 035, DOI or ISBN, so a correction will be a new record',
    'records have no 001, 035, DOI or ISBN, so a correction will be a new record',
  ],
  'graph-name-dropped': [
    'record stood in a named graph, whose name was dropped',
    'records stood in named graphs, whose names were dropped',
  ],
  'keys-dropped': [
    'JSON-LD object had keys that its context does not define; its outcome names them',
    'JSON-LD objects had keys that their context does not define; the outcomes name them',
  ],
  'key-twice': [
    'JSON-LD object had a key twice, of which only the last was read',
    'JSON-LD objects had a key twice, of which only the last was read',
  ],
  'no-iri': [
    'record is a blank node, so a changed file will make a new record of it',
    'records are blank nodes, so a changed file will make new records of them',
  ],
  'direction-dropped': [
    'record had text with a direction, which was dropped',
    'records had text with a direction, which was dropped',
  ],
  'blank-node-joined': [
    'record has a blank node that stands in several files, which were taken for parts of one dump',
    'records have blank nodes that stand in several files, which were taken for parts of one dump',
  ],
  'long-subfield-code': [
    'record has a subfield code of several characters, which MARCXML is given as $?',
    'records have subfield codes of several characters, which MARCXML is given as $?',
  ],
  'values-removed': ['earlier RDF value went', 'earlier RDF values went'],
  'nothing-to-delete': [
    'deletion named an id that this source does not hold',
    'deletions named ids that this source does not hold',
  ],
  warned: [
    "warning came from the profile's checks; its outcome says which",
    "warnings came from the profile's checks; the outcomes say which",
  ],
};

const SKIPS: Readonly<Record<SkipReason, string>> = {
  identical: 'identical',
  stale: 'stale',
  superseded: 'superseded',
  rule: 'by the profile',
  nothingToDelete: 'with nothing to delete',
  aborted: 'after the abort',
  noop: 'under noop',
};

/** The beginning of a job's id. Every command and page accepts it in place of the whole id. */
export function shortId(id: string): string {
  return id.slice(0, 8);
}

/** What people call a job. */
export function nameOf({ origin, operation, source }: Job): string {
  switch (origin.kind) {
    case 'delivery':
      return origin.name;
    case 'undo':
      return `undo of ${shortId(origin.job)}`;
    case 'reapply':
      return `reapply to ${source}`;
    case 'removal':
      return `removal of ${source}`;
    case 'adoption':
      return 'the catalogue as it was found';
    case 'request':
      return `${operation} request`;
  }
}

/** For a dry run under a profile: each rule and check, with what it did. */
export function stepsOf(job: Job): (StoredProfile['steps'][number] & StepTally)[] | undefined {
  const { read, deleted } = job.counts;
  // Rules do not apply to deletions, so it would mislead to say that they never matched.
  const isOnlyDeletions = read === deleted + (job.skippedBecause.nothingToDelete ?? 0) && !job.tallies?.length;
  const steps = (job.dryRun && !isOnlyDeletions && requestOf(job).profile?.steps) || [];
  if (steps.length === 0) return undefined;
  return steps.map((step, index) => ({ ...step, ...(job.tallies?.[index] ?? { records: 0, examples: [] }) }));
}

/** Like "1,060 created, 3 rejected". */
export function describeCounts({ counts }: Job): string {
  return STATUSES.filter((status) => counts[status] > 0)
    .map((status) => `${counts[status].toLocaleString('en')} ${status}`)
    .join(', ');
}

/** For every reason, how many records were skipped for it. */
export function skipCounts({ skippedBecause }: Job): Record<string, number> {
  return Object.fromEntries(SKIP_REASONS.map((reason) => [reason, skippedBecause[reason] ?? 0]));
}

/** Like "1,060 identical, 3 stale". */
export function describeSkips({ skippedBecause }: Job): string {
  return SKIP_REASONS.filter((reason) => skippedBecause[reason])
    .map((reason) => `${skippedBecause[reason]?.toLocaleString('en')} ${SKIPS[reason]}`)
    .join(', ');
}

/** A sentence for each kind of note on its records. */
export function describeNotes(job: Job): string[] {
  const sentences = describeNoteCounts(job.notes);
  if (job.origin.kind !== 'delivery') return sentences;
  const { listedIds = 0, isIgnored } = job.origin;
  if (isIgnored) sentences.push('it was ignored, as "files:" in the profile says');
  if (listedIds > 0 && job.counts.deleted === 0 && (job.notes['nothing-to-delete'] ?? 0) >= listedIds)
    sentences.push(
      'no id of the list was found in this source: unless you never loaded those records, check "deletes:" in the profile',
    );
  return sentences;
}

export function describeNoteCounts(notes: Job['notes']): string[] {
  return Object.entries(notes).map(
    ([kind, count]) => `${count.toLocaleString('en')} ${NOTES[kind as Note['kind']][count === 1 ? 0 : 1]}`,
  );
}
