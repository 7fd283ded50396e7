import type { Format, MarcSyntax, MatchKeys, Note, Original, Place } from '@accession/records';
import type { UneditedTexts } from '../unedited.ts';
import type { RuleTrail } from './profile.ts';

export const STATUSES = ['created', 'updated', 'deleted', 'fixed', 'skipped', 'rejected', 'unknown'] as const;
export type Status = (typeof STATUSES)[number];

/** The statuses of records that changed in their target. */
export const CHANGES = ['created', 'updated', 'deleted', 'fixed'] as const satisfies readonly Status[];
export type ChangeStatus = (typeof CHANGES)[number];

/** `read` is always the sum of the others. */
export type Counts = Readonly<Record<'read' | Status, number>>;

export const NO_COUNTS: Counts = {
  read: 0,
  created: 0,
  updated: 0,
  deleted: 0,
  fixed: 0,
  skipped: 0,
  rejected: 0,
  unknown: 0,
};

export const SKIP_REASONS = ['identical', 'stale', 'superseded', 'rule', 'nothingToDelete', 'aborted', 'noop'] as const;
export type SkipReason = (typeof SKIP_REASONS)[number];

export interface Position extends Place {
  /** The entry's name, after those of the archives inside the delivery that hold it. `null` in a bare file. */
  readonly entry: string | null;
  /** A syntax error hid the entry's records, so the outcome stands for all of it. */
  readonly wholeEntry?: true;
  /** The entry ends in the middle of this record, so more may be missing. */
  readonly hidesMore?: true;
  /** The record comes from a file of records to delete. */
  readonly toDelete?: true;
  /** The record is one that a complete delivery lacks. */
  readonly absent?: true;
  /** The record comes from what the source holds, and not from a delivery. */
  readonly held?: true;
}

/** What became of one record. */
export interface Outcome {
  /** Its place in the job, from 1. */
  readonly sequence: number;
  readonly position: Position;
  readonly status: Status;
  /** Both are `null` where a record was too damaged to tell. */
  readonly format: Format | null;
  readonly id: string | null;
  readonly reason: string | null;
  /** Why it was skipped, in a word. Format 1 did not keep this. */
  readonly because?: SkipReason;
  readonly notes: readonly Note[];
  readonly title?: string;
  readonly doi?: string;
  /** It was rejected because its job or its target failed, and may load as it is. */
  readonly notAtFault?: true;
  /** For an unknown record, the ids that the target gave to it and its neighbours. */
  readonly candidates?: readonly string[];
  readonly headers?: MessageHeaders;
  /** The record's match keys after the change. For a deletion, the keys that it had. Format 1 stored none. */
  readonly keys?: MatchKeys;
  /** The match keys before an update, if the update changed them. */
  readonly keysBefore?: MatchKeys;
  /** The syntax that a MARC record came in. If the target rejects the record, the rejects file is written in it. */
  readonly syntax?: MarcSyntax;
  /** The commit replaces the record's unedited texts, `uneditedBefore`, with `unedited`. Either may be missing. */
  readonly savesUnedited?: true;
  /** A rule has skipped it, so its held version is to go once the job's other records are loaded. */
  readonly withdraws?: true;
  /** Which rules and checks applied to the record. Only a dry run stores this. */
  readonly trail?: RuleTrail;
}

/** What the message of a request said about its record. The rest of it is for the target. */
export interface MessageHeaders {
  /** A hash of the whole message, by which it is known when it comes again. */
  readonly fingerprint: string;
}

/** An outcome with the texts behind it. */
export interface LedgerRow extends Outcome {
  /** The version that it replaces or deletes. */
  readonly before?: string;
  /** The version that it loads. */
  readonly after?: string;
  /** For a rejected or unknown record, what to deliver again. */
  readonly original?: Original;
  readonly unedited?: UneditedTexts;
  readonly uneditedBefore?: UneditedTexts;
}

export function withoutTexts({ before, after, original, unedited, uneditedBefore, ...outcome }: LedgerRow): Outcome {
  return outcome;
}

/** Whether the outcome changes the target or the record's unedited texts. */
export function hasEffect({ status, savesUnedited }: Outcome): boolean {
  return isChange(status) || savesUnedited === true;
}

export function isChange(status: Status): status is ChangeStatus {
  return (CHANGES as readonly Status[]).includes(status);
}

/** Like `vendor.zip › march/b.mrc, record 412 (byte 903,114)`. */
export function describePosition(delivery: string | null, position: Position): string {
  const { entry, wholeEntry, absent, held, number, line, byte } = position;
  // A held record has no place in a file, and a reader would mistake its number in the job for an id.
  if (held) return 'held record';
  if (absent) return `absent from ${delivery ?? 'the delivery'}`;
  const file = [delivery, entry].filter((name) => name !== null).join(' › ');
  if (wholeEntry) return file;
  const [unit, place] = line === undefined ? ['byte', byte] : ['line', line];
  const record = `record ${number.toLocaleString('en')}${place === undefined ? '' : ` (${unit} ${place.toLocaleString('en')})`}`;
  return file ? `${file}, ${record}` : record;
}

/**
 * The name under which the ledger indexes a record: the last 100 characters of its id. A MARC record's 003 is left out,
 * since users rarely have it at hand.
 */
export function searchName(id: string): string {
  return id
    .replace(/^\([^)]*\)/, '')
    .slice(-100)
    .toWellFormed();
}
