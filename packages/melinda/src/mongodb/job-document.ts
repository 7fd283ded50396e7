/*
 * A job in MongoDB is Melinda's queue item, which other services read and write too. We keep to its fields for what
 * it has fields for, put the rest under `accession`, and write only what a transition has changed.
 */
import { isDeepStrictEqual } from 'node:util';
import {
  type DeliveryOrigin,
  EMPTY_PART,
  isRequest,
  type Job,
  type JobState,
  NO_COUNTS,
  type Operation,
  type Origin,
  type Part,
  type PartState,
  type Priority,
} from '@accession/jobs';
import type { Document, ObjectId } from 'mongodb';
import { type MelindaRequest, RECORD_LOAD_API } from '../request.ts';

type Request = Pick<Job, 'key' | 'source' | 'target' | 'dryRun'>;

export interface JobDocument {
  readonly _id: ObjectId;
  readonly correlationId: string;
  readonly operation: Operation;
  readonly queueItemState: string;
  readonly importJobState?: Readonly<Partial<Record<Operation, PartState>>> | null;
  readonly blobSize?: number;
  readonly cataloger?: unknown;
  readonly operationSettings?: { readonly noop?: boolean; readonly fixType?: string };
  readonly recordLoadParams?: Readonly<Record<string, unknown>>;
  readonly errorStatus?: number | '';
  readonly errorMessage?: string;
  readonly creationTime?: Date | string;
  readonly modificationTime?: Date | string;
  readonly accession?: Partial<
    Pick<
      Job,
      | 'number'
      | 'origin'
      | 'queueing'
      | 'counts'
      | 'uneditedOnly'
      | 'skippedBecause'
      | 'notes'
      | 'tallies'
      | 'error'
      | 'pruned'
    >
  > & {
    /** Differs after each of our writes. */
    readonly revision?: string;
    /** Only a job of our own has this, a number and an origin. */
    readonly request?: Request;
    readonly parts?: Readonly<Partial<Record<Operation, Omit<Part, 'state'>>>>;
    /** How many of `records` are ours, and not the validator's. */
    readonly appended?: number;
  };
  /** These are worked out by `PROJECTION`. */
  readonly isList: Readonly<Record<string, boolean>>;
  readonly recordCount: number;
  readonly bytes: number;
}

const RESULT_LISTS = ['records', 'handledIds', 'rejectedIds', 'loadProcessReports'];

/** Leaves out the arrays of results, which can be megabytes. */
export const PROJECTION: Document = {
  correlationId: 1,
  operation: 1,
  queueItemState: 1,
  importJobState: 1,
  blobSize: 1,
  cataloger: 1,
  operationSettings: 1,
  recordLoadParams: 1,
  errorStatus: 1,
  errorMessage: 1,
  creationTime: 1,
  modificationTime: 1,
  accession: 1,
  recordCount: { $cond: [{ $isArray: '$records' }, { $size: '$records' }, 0] },
  isList: Object.fromEntries(RESULT_LISTS.map((name) => [name, { $isArray: `$${name}` }])),
  bytes: { $bsonSize: '$$ROOT' },
};

export const OPERATIONS: readonly Operation[] = ['CREATE', 'UPDATE', 'FIX', 'UPSERT', 'DELETE'];
const MELINDA_OPERATIONS: readonly Operation[] = ['CREATE', 'UPDATE', 'FIX'];

/** Any other state means that one of Melinda's earlier services still has the job, so it is not ready. */
export const STATES: Readonly<Record<string, JobState>> = {
  QUEUEING: 'QUEUEING',
  IN_QUEUE: 'IN_QUEUE',
  'IMPORTER.IN_QUEUE': 'IN_QUEUE',
  IMPORTING: 'IMPORTING',
  'IMPORTER.IMPORTING': 'IMPORTING',
  DONE: 'DONE',
  ERROR: 'ERROR',
  ABORT: 'ABORT',
};

const MELINDAS_REQUEST: Request = { key: null, source: 'default', target: RECORD_LOAD_API, dryRun: false };

/** How long Melinda may take between calling a job ready and opening one of its parts. */
const PART_WAIT_MS = 10_000;

export function toJob(document: JobDocument, priority: Priority): Job {
  const { accession = {}, errorStatus, errorMessage } = document;
  const state = STATES[document.queueItemState] ?? 'QUEUEING';
  const origin = accession.origin ?? requestOrigin(document);
  const { key, source, target, dryRun } = accession.request ?? MELINDAS_REQUEST;
  return {
    id: document.correlationId,
    number: accession.number ?? timeOf(document.creationTime).getTime(),
    key,
    source,
    target,
    priority,
    operation: document.operation,
    dryRun,
    origin,
    state,
    parts: partsOf(document, state, origin),
    // Melinda's jobs begin with a size of 0, which stays where nobody counts.
    total: origin.kind === 'request' ? Number(document.blobSize) || null : (document.blobSize ?? null),
    queueing: accession.queueing,
    counts: accession.counts ?? NO_COUNTS,
    uneditedOnly: accession.uneditedOnly,
    skippedBecause: accession.skippedBecause ?? {},
    notes: accession.notes ?? {},
    tallies: accession.tallies,
    error:
      accession.error ?? (state === 'ERROR' ? { status: errorStatus || 500, message: String(errorMessage) } : null),
    pruned: accession.pruned ?? false,
    createdAt: timeOf(document.creationTime).toISOString(),
    modifiedAt: timeOf(document.modificationTime).toISOString(),
  };
}

export function newDocument(job: Job): Document {
  const { number, key, source, target, dryRun, origin, counts, notes, error } = job;
  const request: Request = { key, source, target, dryRun };
  const parts = Object.entries(job.parts);
  return {
    correlationId: job.id,
    operation: job.operation,
    operations: [job.operation],
    operationSettings: { prio: job.priority === 'prio', noop: false },
    queueItemState: job.state,
    importJobState: Object.fromEntries([
      ...MELINDA_OPERATIONS.map((part) => [part, 'EMPTY']),
      ...parts.map(([part, { state }]) => [part, state]),
    ]),
    blobSize: job.total,
    records: [],
    errorMessage: '',
    errorStatus: '',
    creationTime: new Date(job.createdAt),
    modificationTime: new Date(job.modifiedAt),
    accession: { number, request, origin, counts, notes, error },
  };
}

/** The `$set` that turns one version of a job into the next. */
export function changedFields(document: JobDocument, before: Job, after: Job): Document {
  const fields: Document = { modificationTime: new Date() };
  const paths = {
    state: 'queueItemState',
    total: 'blobSize',
    queueing: 'accession.queueing',
    counts: 'accession.counts',
    uneditedOnly: 'accession.uneditedOnly',
    skippedBecause: 'accession.skippedBecause',
    notes: 'accession.notes',
    tallies: 'accession.tallies',
    error: 'accession.error',
    pruned: 'accession.pruned',
  } as const;
  for (const name of Object.keys(paths) as (keyof typeof paths)[]) {
    if (!isDeepStrictEqual(after[name], before[name])) fields[paths[name]] = after[name];
  }
  if (!isRequest(after) && after.origin !== before.origin) fields['accession.origin'] = after.origin;
  if (after.origin.kind === 'delivery' && after.total && before.total === null) {
    fields.splitterReport = [splitterReportOf(after.total, after.origin)];
  }
  for (const operation of OPERATIONS) {
    const part = after.parts[operation];
    if (!part || part === before.parts[operation]) continue;
    const { state, ...progress } = part;
    // MongoDB sets no field inside a null.
    if (!document.importJobState) fields.importJobState = { [operation]: state };
    else if (document.importJobState[operation] !== state) fields[`importJobState.${operation}`] = state;
    fields[`accession.parts.${operation}`] = progress;
  }
  if (fields.queueItemState === 'ERROR' && after.error) {
    Object.assign(fields, { errorStatus: after.error.status, errorMessage: after.error.message });
  }
  return fields;
}

/** Records queued, records seen, and the first unreadable ones. */
function splitterReportOf(total: number, { unreadable }: DeliveryOrigin): Document {
  const readerErrors = unreadable.first.map(({ sequence, reason }) => ({ sequenceNumber: sequence, error: reason }));
  return { recordNumber: total - unreadable.count, sequenceNumber: total, readerErrors };
}

function partsOf(document: JobDocument, state: JobState, origin: Origin): Job['parts'] {
  const { operation, importJobState, accession } = document;
  const states = { ...importJobState };
  if (origin.kind === 'request' && Object.values(states).every((state) => state === 'EMPTY')) {
    // A job that opens no part is given the part of its own operation. Otherwise it could stay unfinished for ever.
    const waitedOut = Date.now() - timeOf(document.modificationTime).getTime() > PART_WAIT_MS;
    const noneWillCome = origin.handledBySender >= (document.blobSize || Number.POSITIVE_INFINITY);
    if (!importJobState || (state === 'IN_QUEUE' && (waitedOut || noneWillCome))) states[operation] = 'IN_QUEUE';
  }
  const names = origin.kind === 'request' ? MELINDA_OPERATIONS.filter((name) => name in states) : [operation];
  return Object.fromEntries(
    names.map((name) => [name, { ...EMPTY_PART, ...accession?.parts?.[name], state: states[name] }]),
  );
}

function requestOrigin(document: JobDocument): Origin {
  const { cataloger, operationSettings, recordLoadParams, recordCount, accession } = document;
  const name = typeof cataloger === 'object' ? (cataloger as { id?: unknown } | null)?.id : cataloger;
  const params = Object.entries(recordLoadParams ?? {}).filter(([, value]) => value);
  const details: MelindaRequest = {
    cataloger: name ? String(name) : null,
    noop: Boolean(operationSettings?.noop),
    fixType: operationSettings?.fixType || null,
    loadParams: Object.fromEntries(params.map(([name, value]) => [name, String(value)])),
  };
  // Melinda's validator has already given some records their result, and those never come as messages.
  return { kind: 'request', handledBySender: recordCount - (accession?.appended ?? 0), details };
}

function timeOf(time: Date | string | undefined): Date {
  return new Date(new Date(time ?? 0).getTime() || 0);
}
