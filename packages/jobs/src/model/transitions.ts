/*
 * A job is QUEUEING while the extractor sends its messages. One write then stores its total and makes it
 * IN_QUEUE, or ends it in ERROR with nothing loaded. An importer claims a part, which makes the job IMPORTING,
 * and commits chunk after chunk. When its last part ends the job is DONE, or ERROR if anything failed it.
 *
 * Anyone may set ABORT on an unfinished job. That state then stays, but the job is finished only when its parts
 * have ended too, since the records that are left still get an outcome each. The same goes for a failure.
 *
 * Every function here is pure. A store applies it to the job as stored, in one conditional write.
 */
import { createHash } from 'node:crypto';
import type { Contents, Failure, Job, JobRequest, Operation, Part, PartState } from './job.ts';
import { NO_COUNTS, type Outcome } from './outcome.ts';

/** Another process has taken over, so this one must drop what it was doing. */
export class LeaseLost extends Error {
  override readonly name = 'LeaseLost';
}

/** One chunk of one part, and who is loading it. Chunks count from 0. */
export interface ChunkTurn {
  readonly job: string;
  readonly part: Operation;
  readonly chunk: number;
  readonly holder: string;
}

export const EMPTY_PART: Part = { state: 'EMPTY', chunks: 0, holder: null, highest: 0 };

export const OPEN_PART_STATES: readonly PartState[] = ['IN_QUEUE', 'IMPORTING', 'PROCESSING'];

/** Priority is left out: it changes when the records are loaded, not what becomes of them. */
export function jobKey(request: JobRequest, sha256: string): string {
  const { source, target, operation, replace, complete, force, dryRun } = request;
  const facts = [source, target, operation, replace, complete, force, dryRun, sha256];
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex');
}

export function newJob(request: JobRequest, identity: Pick<Job, 'id' | 'key' | 'delivery' | 'createdAt'>): Job {
  return {
    ...request,
    ...identity,
    undoes: null,
    pruned: false,
    producer: null,
    state: 'QUEUEING',
    parts: { [request.operation]: EMPTY_PART },
    total: null,
    entries: { read: 0, ignored: 0, ignoredNames: [] },
    splitterReport: [],
    counts: NO_COUNTS,
    notes: {},
    error: null,
    modifiedAt: identity.createdAt,
  };
}

export function makeReady(job: Job, total: number, contents: Contents): Job {
  if (!isQueueing(job)) throw new LeaseLost(`job ${job.id} was queued by another process`);
  const state = job.state === 'ABORT' ? 'ABORT' : 'IN_QUEUE';
  return withPart({ ...job, ...contents, total, state }, job.operation, { state: 'IN_QUEUE' });
}

export function failQueueing(job: Job, error: Failure, contents?: Contents): Job {
  if (!isQueueing(job)) throw new LeaseLost(`job ${job.id} was queued by another process`);
  const state = job.state === 'ABORT' ? 'ABORT' : 'ERROR';
  return withPart({ ...job, ...contents, total: 0, state, error }, job.operation, { state });
}

export function abort(job: Job): Job {
  return isFinished(job) ? job : { ...job, state: 'ABORT' };
}

export function claimPart(job: Job, part: Operation, holder: string): Job {
  if (!openParts(job).includes(part)) throw new LeaseLost(`job ${job.id} was finished by another process`);
  const state = job.state === 'IN_QUEUE' ? 'IMPORTING' : job.state;
  return withPart({ ...job, state }, part, { state: 'IMPORTING', holder });
}

/** Throws unless this is the part's next chunk, and this holder's to load. */
export function checkTurn(job: Job, turn: ChunkTurn): void {
  const part = job.parts[turn.part];
  if (part?.holder !== turn.holder || part.chunks !== turn.chunk || !OPEN_PART_STATES.includes(part.state)) {
    throw new LeaseLost(`job ${job.id} was taken over by another process`);
  }
}

export function markProcessing(job: Job, turn: ChunkTurn): Job {
  checkTurn(job, turn);
  return withPart(job, turn.part, { state: 'PROCESSING' });
}

export function commitChunk(job: Job, turn: ChunkTurn, outcomes: readonly Outcome[], failure?: Failure): Job {
  checkTurn(job, turn);
  const counts = { ...job.counts, read: job.counts.read + outcomes.length };
  const notes = { ...job.notes };
  let highest = job.parts[turn.part]?.highest ?? 0;
  for (const outcome of outcomes) {
    highest = Math.max(highest, outcome.sequence);
    counts[outcome.status] += 1;
    for (const { kind, count = 1 } of outcome.notes) notes[kind] = (notes[kind] ?? 0) + count;
  }
  const committed = { ...job, counts, notes, error: job.error ?? failure ?? null };
  return withPart(committed, turn.part, { state: 'IMPORTING', chunks: turn.chunk + 1, highest });
}

/** The last part to end checks the total, so a job that lacks outcomes is never DONE. */
export function endPart(job: Job, turn: ChunkTurn, failure?: Failure): Job {
  checkTurn(job, turn);
  if (job.state === 'ABORT') return withPart(job, turn.part, { state: 'ABORT' });
  const isLast = openParts(job).length === 1;
  const error = job.error ?? failure ?? (isLast ? shortfall(job) : null);
  const state = error ? 'ERROR' : 'DONE';
  return withPart({ ...job, error, state: isLast ? state : job.state }, turn.part, { state });
}

/** The parts that an importer may take. */
export function openParts(job: Job): Operation[] {
  if (!['IN_QUEUE', 'IMPORTING', 'ABORT'].includes(job.state)) return [];
  return (Object.keys(job.parts) as Operation[]).filter((part) =>
    OPEN_PART_STATES.includes(job.parts[part]?.state ?? 'EMPTY'),
  );
}

export function isFinished(job: Job): boolean {
  return job.state === 'DONE' || job.state === 'ERROR' || (job.state === 'ABORT' && openParts(job).length === 0);
}

/** How many of its records have no outcome yet, if the job says how many it has. */
export function outstanding(job: Job): number | null {
  return job.total === null ? null : Math.max(0, job.total - job.counts.read - (job.producer?.settled ?? 0));
}

/** Its messages are not all sent yet, whether or not it was aborted meanwhile. */
export function isQueueing(job: Job): boolean {
  return job.parts[job.operation]?.state === 'EMPTY';
}

function shortfall(job: Job): Failure | null {
  const missing = outstanding(job);
  return missing ? { status: 500, message: `${missing} of its ${job.total} records never came from the queue` } : null;
}

function withPart(job: Job, part: Operation, change: Partial<Part>): Job {
  return { ...job, parts: { ...job.parts, [part]: { ...EMPTY_PART, ...job.parts[part], ...change } } };
}
