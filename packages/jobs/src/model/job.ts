import type { Note } from '@accession/records';
import type { Counts } from './outcome.ts';

export type Operation = 'UPSERT' | 'CREATE' | 'UPDATE' | 'DELETE' | 'FIX';
export type Priority = 'prio' | 'bulk';
export type TargetName = 'catalogue' | 'record-load-api';
export type JobState = 'QUEUEING' | 'IN_QUEUE' | 'IMPORTING' | 'DONE' | 'ERROR' | 'ABORT';
export type PartState = 'EMPTY' | 'IN_QUEUE' | 'IMPORTING' | 'PROCESSING' | 'DONE' | 'ERROR' | 'ABORT';

/** What a user asks to be done with a delivery. */
export interface JobRequest {
  readonly source: string;
  readonly target: TargetName;
  readonly priority: Priority;
  readonly operation: Operation;
  readonly replace: boolean;
  readonly complete: boolean;
  readonly force: boolean;
  readonly dryRun: boolean;
}

/** The records of a job that have one operation, and so one queue. A delivery's job has one part. */
export interface Part {
  readonly state: PartState;
  /** How many of its chunks are committed. */
  readonly chunks: number;
  /** The holder of the lease under which it was last claimed. No other can plan or commit. */
  readonly holder: string | null;
  /** The highest sequence number among its outcomes. A message above it cannot be a repeat. */
  readonly highest: number;
}

/** What another producer, such as Melinda's HTTP service, put in its job. */
export interface ProducerRequest {
  readonly cataloger: string | null;
  readonly noop: boolean;
  readonly fixType: string | null;
  /** These win over the importer's settings and the messages. */
  readonly loadParams: Readonly<
    Partial<Record<'pActiveLibrary' | 'pCatalogerIn' | 'pLogFile' | 'pRejectFile', string>>
  >;
  /** How many records its validator has settled, which therefore never come as messages. */
  readonly settled: number;
}

/** What the extractor found in a delivery. */
export interface Contents {
  readonly entries: {
    readonly read: number;
    readonly ignored: number;
    /** The first `MOST_NAMED` of them. */
    readonly ignoredNames: readonly string[];
  };
  /** Records queued, records seen, and the first `MOST_NAMED` unreadable ones. Melinda's services read this. */
  readonly splitterReport: readonly {
    readonly recordNumber: number;
    readonly sequenceNumber: number;
    readonly readerErrors: readonly { readonly sequenceNumber: number; readonly error: string }[];
  }[];
}

/** Lists in a job stop here, so that it stays small. */
export const MOST_NAMED = 100;

export interface Failure {
  /** An HTTP status, which is how Melinda's services tell kinds of failure apart. */
  readonly status: number;
  readonly message: string;
}

export interface Job extends JobRequest, Contents {
  readonly id: string;
  /** The same for the same request and the same bytes. `null` for another producer's job. */
  readonly key: string | null;
  /** The delivery's file name. */
  readonly delivery: string | null;
  /** The job that this one undoes. Its records then come from the ledger, and it has no delivery. */
  readonly undoes: string | null;
  /** The ledger no longer holds the versions that it loaded and replaced. */
  readonly pruned: boolean;
  readonly producer: ProducerRequest | null;
  readonly state: JobState;
  readonly parts: Readonly<Partial<Record<Operation, Part>>>;
  /** How many records came, to which `complete` adds the absent ones. `null` until it is ready, and where another producer does not say. */
  readonly total: number | null;
  readonly counts: Counts;
  readonly notes: Readonly<Partial<Record<Note['kind'], number>>>;
  readonly error: Failure | null;
  /** Times are ISO 8601, in UTC. */
  readonly createdAt: string;
  readonly modifiedAt: string;
}

export function jobIri(id: string): string {
  return `urn:accession:job:${encodeURIComponent(id)}`;
}

export function queueOf(job: Pick<Job, 'id'>, part: Operation): string {
  return `${part}.${job.id}`;
}
