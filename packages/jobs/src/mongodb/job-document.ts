/*
 * A job in MongoDB is Melinda's queue item, which other services read and write too. We keep to its fields for what
 * it has fields for, put the rest under `accession`, and write only what a transition has changed.
 */
import { isDeepStrictEqual } from 'node:util';
import type { Document, ObjectId } from 'mongodb';
import type { Job, JobState, Operation, Part, PartState, Priority, ProducerRequest } from '../model/job.ts';
import { NO_COUNTS } from '../model/outcome.ts';
import { EMPTY_PART } from '../model/transitions.ts';

type Request = Pick<
  Job,
  'key' | 'delivery' | 'undoes' | 'source' | 'target' | 'replace' | 'complete' | 'force' | 'dryRun'
>;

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
  readonly splitterReport?: Job['splitterReport'];
  readonly errorStatus?: number | '';
  readonly errorMessage?: string;
  readonly creationTime?: Date | string;
  readonly modificationTime?: Date | string;
  readonly accession?: Partial<Pick<Job, 'entries' | 'counts' | 'notes' | 'error' | 'pruned'>> & {
    /** Differs after each of our writes. */
    readonly revision?: string;
    /** Only a job of our own has one. */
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
  splitterReport: 1,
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

/** Any other state belongs to a service before us, so the job is not ready. */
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

const OTHER_PRODUCERS_REQUEST: Request = {
  key: null,
  delivery: null,
  undoes: null,
  source: 'default',
  target: 'record-load-api',
  replace: false,
  complete: false,
  force: false,
  dryRun: false,
};

/** How long a producer may take between calling a job ready and opening one of its parts. */
const PART_WAIT_MS = 10_000;

export function toJob(document: JobDocument, priority: Priority): Job {
  const { accession = {}, errorStatus, errorMessage } = document;
  const state = STATES[document.queueItemState] ?? 'QUEUEING';
  const producer = accession.request ? null : producerRequestOf(document);
  return {
    ...(accession.request ?? OTHER_PRODUCERS_REQUEST),
    id: document.correlationId,
    operation: document.operation,
    priority,
    pruned: accession.pruned ?? false,
    producer,
    state,
    parts: partsOf(document, state, producer),
    // Melinda's jobs begin with a size of 0, which stays where nobody counts.
    total: producer ? Number(document.blobSize) || null : (document.blobSize ?? null),
    entries: accession.entries ?? { read: 0, ignored: 0, ignoredNames: [] },
    splitterReport: document.splitterReport ?? [],
    counts: accession.counts ?? NO_COUNTS,
    notes: accession.notes ?? {},
    error:
      accession.error ?? (state === 'ERROR' ? { status: errorStatus || 500, message: String(errorMessage) } : null),
    createdAt: timeOf(document.creationTime).toISOString(),
    modifiedAt: timeOf(document.modificationTime).toISOString(),
  };
}

export function newDocument(job: Job): Document {
  const { key, delivery, undoes, source, target, replace, complete, force, dryRun, entries, counts, notes, error } =
    job;
  const request: Request = { key, delivery, undoes, source, target, replace, complete, force, dryRun };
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
    accession: { request, entries, counts, notes, error },
  };
}

/** The `$set` that turns one version of a job into the next. */
export function changedFields(document: JobDocument, before: Job, after: Job): Document {
  const fields: Document = { modificationTime: new Date() };
  const paths = {
    state: 'queueItemState',
    total: 'blobSize',
    splitterReport: 'splitterReport',
    entries: 'accession.entries',
    counts: 'accession.counts',
    notes: 'accession.notes',
    error: 'accession.error',
    pruned: 'accession.pruned',
  } as const;
  for (const name of Object.keys(paths) as (keyof typeof paths)[]) {
    if (!isDeepStrictEqual(after[name], before[name])) fields[paths[name]] = after[name];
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

function partsOf(document: JobDocument, state: JobState, producer: ProducerRequest | null): Job['parts'] {
  const { operation, importJobState, accession } = document;
  const states = { ...importJobState };
  if (producer && Object.values(states).every((state) => state === 'EMPTY')) {
    // A job that names no part has the one of its operation. Without this, a ready job could stay open for ever.
    const waitedOut = Date.now() - timeOf(document.modificationTime).getTime() > PART_WAIT_MS;
    const allSettled = producer.settled >= (document.blobSize || Number.POSITIVE_INFINITY);
    if (!importJobState || (state === 'IN_QUEUE' && (waitedOut || allSettled))) states[operation] = 'IN_QUEUE';
  }
  const names = producer ? MELINDA_OPERATIONS.filter((name) => name in states) : [operation];
  return Object.fromEntries(
    names.map((name) => [name, { ...EMPTY_PART, ...accession?.parts?.[name], state: states[name] }]),
  );
}

function producerRequestOf(document: JobDocument): ProducerRequest {
  const { cataloger, operationSettings, recordLoadParams, recordCount, accession } = document;
  const name = typeof cataloger === 'object' ? (cataloger as { id?: unknown } | null)?.id : cataloger;
  const params = Object.entries(recordLoadParams ?? {}).filter(([, value]) => value);
  return {
    cataloger: name ? String(name) : null,
    noop: Boolean(operationSettings?.noop),
    fixType: operationSettings?.fixType || null,
    loadParams: Object.fromEntries(params.map(([name, value]) => [name, String(value)])),
    settled: recordCount - (accession?.appended ?? 0),
  };
}

function timeOf(time: Date | string | undefined): Date {
  return new Date(new Date(time ?? 0).getTime() || 0);
}
