import type { Note } from '@accession/records';
import { CHANGES, type Counts, type SkipReason } from './outcome.ts';
import type { StepTally, StoredProfile } from './profile.ts';

export type Operation = 'UPSERT' | 'CREATE' | 'UPDATE' | 'DELETE' | 'FIX';
export type Priority = 'prio' | 'bulk';
export type JobState = 'QUEUEING' | 'IN_QUEUE' | 'IMPORTING' | 'DONE' | 'ERROR' | 'ABORT';
/** A part is EMPTY until its messages are sent, and PROCESSING while its importer waits for the target. */
export type PartState = 'EMPTY' | 'IN_QUEUE' | 'IMPORTING' | 'PROCESSING' | 'DONE' | 'ERROR' | 'ABORT';

/** The name of Accession's own catalogue as a target. Any other name stands for an outside system. */
export const CATALOGUE = 'catalogue';

/** What every job asks for. */
export interface Task {
  readonly source: string;
  readonly target: string;
  readonly priority: Priority;
  readonly operation: Operation;
  readonly dryRun: boolean;
}

export const GUARDS = ['conflicts', 'stale', 'deletions'] as const;
export type Guard = (typeof GUARDS)[number];

export interface DeliveryOptions {
  readonly replace: boolean;
  readonly complete: boolean;
  /** The guards that are lifted, in the order of `GUARDS`. */
  readonly allow: readonly Guard[];
  /** The encoding of the MARC records, where their own label is wrong. */
  readonly encoding?: string | undefined;
  readonly profile?: StoredProfile | undefined;
}

/** What a user asks to be done with a delivery. */
export type JobRequest = Task & DeliveryOptions;

/** What the extractor found in a delivery. Each list stops at `MOST_NAMED`, so that the job stays small. */
export interface Contents {
  readonly entries: { readonly read: number; readonly ignored: number; readonly ignoredNames: readonly string[] };
  /** Some of its records were rejected for clashing with another file of its folder. */
  readonly clashedInFolder?: true;
  /** Every OAI-PMH page in the delivery says that another page follows, so the harvest is incomplete. */
  readonly lacksLastPage?: true;
  /** How many different ids its lists name for deletion. */
  readonly listedIds?: number;
  /** Its profile says to ignore all that it holds. */
  readonly isIgnored?: true;
  readonly unreadable: {
    readonly count: number;
    readonly first: readonly { readonly sequence: number; readonly reason: string }[];
  };
}

export const MOST_NAMED = 100;

export const NO_CONTENTS: Contents = {
  entries: { read: 0, ignored: 0, ignoredNames: [] },
  unreadable: { count: 0, first: [] },
};

/** Links a job to the earlier job on whose page in the dashboard it was asked for. */
export interface PredecessorLink {
  /** The id of the earlier job: a preview, a job that a guard stopped, or the job that a delivery repeats. */
  readonly follows?: string | undefined;
  /** Set if the user asked for a load and got a dry run instead. It says what had changed since the earlier job. */
  readonly changed?: 'source' | 'profile' | undefined;
}

export interface DeliveryOrigin extends DeliveryOptions, Contents, PredecessorLink {
  readonly kind: 'delivery';
  /** The name of its file. */
  readonly name: string;
  /** The file's path below `inbox/`, if it came from there. With it, another extractor can take the job over. */
  readonly inboxPath?: string;
  /** An id of that inbox, since several data folders may share one job store. */
  readonly inbox?: string;
  /** The size limit under which the delivery was read. The importer applies it again to a record that it has merged. */
  readonly maxRecordBytes?: number;
  /** For an outside target, the `address` of each system that the records were sent to. */
  readonly addresses?: readonly string[];
}

/** Where a job's records come from. */
export type Origin =
  | DeliveryOrigin
  /** The records come from the ledger: they are the changes of `job`, reversed. */
  | { readonly kind: 'undo'; readonly job: string }
  /** From the catalogue: all that the source holds, to be put through this profile. */
  | ({ readonly kind: 'reapply' } & Pick<DeliveryOptions, 'allow' | 'profile'> & PredecessorLink)
  /** From the catalogue: all that the source holds, to be deleted. */
  | { readonly kind: 'removal' }
  /** From the catalogue: what it holds that the ledger did not know. */
  | { readonly kind: 'adoption' }
  /**
   * From another program, which made the job and sends its messages. `handledBySender` counts the records that
   * it has dealt with itself, which never come as messages. The `details` are for the target.
   */
  | { readonly kind: 'request'; readonly handledBySender: number; readonly details: unknown };

/** The records of a job that have one operation, and so one queue. Only a request can have more than one part. */
export interface Part {
  readonly state: PartState;
  /** How many of its chunks are committed. */
  readonly chunks: number;
  /** The holder of the lease under which the part is being read or loaded. Nobody else can plan or commit. */
  readonly holder: string | null;
  /** How many holders in a row have died or lost their lease while they had the part. A commit sets it to 0. */
  readonly breaks: number;
  /** The highest sequence number that has an outcome. A message with a higher number has certainly not come before. */
  readonly highest: number;
}

export interface Failure {
  /** The kind of failure, as an HTTP status. */
  readonly status: number;
  readonly message: string;
  /** The held records that would have gone, where the guard on deletions stopped the job. */
  readonly spared?: Spared;
}

export interface Spared {
  readonly count: number;
  /** Up to `MOST_NAMED` of them. */
  readonly first: readonly { readonly id: string; readonly title: string | null }[];
}

export interface QueueingProgress {
  /** Reading counts the bytes of the delivery's files, and sending counts records. */
  readonly step: 'reading' | 'sending';
  readonly done: number;
  readonly total: number;
}

export interface Job extends Task {
  readonly id: string;
  /** Higher for a job that came later, whatever the clocks say. The store gives it. */
  readonly number: number;
  /** Jobs that ask for the same thing have the same key, which is how a repeat is found. A request has none. */
  readonly key: string | null;
  readonly origin: Origin;
  readonly state: JobState;
  readonly parts: Readonly<Partial<Record<Operation, Part>>>;
  /**
   * How many records were delivered. `counts.read` can be higher, since a job may also delete held records. It is
   * `null` until the job is ready, and for a request that does not state its size.
   */
  readonly total: number | null;
  /** How far its extractor had got when it last said so. It means nothing once the job is ready. */
  readonly queueing?: QueueingProgress | undefined;
  readonly counts: Counts;
  /** How many of its records changed only their unedited texts, and not the catalogue. */
  readonly uneditedOnly?: number | undefined;
  readonly skippedBecause: Readonly<Partial<Record<SkipReason, number>>>;
  readonly notes: Readonly<Partial<Record<Note['kind'], number>>>;
  /** In a dry run, what each step of its profile did. */
  readonly tallies?: readonly StepTally[] | undefined;
  readonly error: Failure | null;
  /** The ledger no longer holds all the versions that it loaded and replaced. */
  readonly pruned: boolean;
  /** Times are ISO 8601, in UTC. */
  readonly createdAt: string;
  readonly modifiedAt: string;
}

/** One part of one job. */
export interface Work {
  readonly job: Job;
  readonly part: Operation;
}

export function jobIri(id: string): string {
  return `urn:accession:job:${encodeURIComponent(id)}`;
}

export function queueOf(job: Pick<Job, 'id'>, part: Operation): string {
  return `${part}.${job.id}`;
}

export function isForCatalogue({ target }: Pick<Task, 'target'>): boolean {
  return target === CATALOGUE;
}

export function isRequest({ origin }: Job): boolean {
  return origin.kind === 'request';
}

/** What was asked for. A job that has no delivery has none of a delivery's options. */
export function requestOf({ source, target, priority, operation, dryRun, origin }: Job): JobRequest {
  const options: Partial<DeliveryOptions> = origin.kind === 'delivery' || origin.kind === 'reapply' ? origin : {};
  const { replace = false, complete = false, allow = [], encoding, profile } = options;
  return { source, target, priority, operation, dryRun, replace, complete, allow, encoding, profile };
}

export function predecessorLinkOf({ origin }: Job): PredecessorLink {
  return origin.kind === 'delivery' || origin.kind === 'reapply' ? origin : {};
}

/** `--force` lifts every guard. */
export function liftedGuards({ force, allow = [] }: { force?: boolean; allow?: readonly Guard[] }): Guard[] {
  return GUARDS.filter((guard) => force || allow.includes(guard));
}

export function changeCount({ counts }: Job): number {
  return CHANGES.reduce((sum, status) => sum + counts[status], 0);
}

/** How many of the job's records changed the target or their unedited texts. An undo has to reverse each of them. */
export function effectCount(job: Job): number {
  return changeCount(job) + (job.uneditedOnly ?? 0);
}

/** The file name of the job's delivery, if it has a delivery. */
export function deliveryOf(job: Job | undefined): string | null {
  return job?.origin.kind === 'delivery' ? job.origin.name : null;
}

/** For an undo, the id of the job that it reverses. */
export function undoneBy(job: Job | undefined): string | null {
  return job?.origin.kind === 'undo' ? job.origin.job : null;
}

export function entriesOf({ origin }: Job): Contents['entries'] {
  return (origin.kind === 'delivery' ? origin : NO_CONTENTS).entries;
}
