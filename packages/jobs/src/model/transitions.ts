/*
 * A job is QUEUEING while the extractor sends its messages. One write then stores its total and makes it IN_QUEUE, or
 * ends it in ERROR with nothing loaded. An importer claims a part, which makes the job IMPORTING, and commits chunk
 * after chunk. When its last part ends the job is DONE, or ERROR if anything failed it.
 *
 * Anyone may set ABORT on an unfinished job. That state then stays, but the job is finished only when its parts have
 * ended too, since the records that are left still get an outcome each. The same goes for a failure. A job that is
 * aborted while it is QUEUEING has no records yet, and its extractor stops.
 *
 * A process that reads or loads a part writes its name in `holder`, and clears that if it leaves the part unfinished.
 * So if the next process finds a name there, the earlier one has died, and `breaks` goes up by one. After `MOST_BREAKS`
 * in a row, the part itself is probably what kills them, and the job is given up.
 *
 * Every function here is pure. A store applies it to the job as stored, in one conditional write.
 */
import { createHash } from 'node:crypto';
import {
  type Contents,
  type Failure,
  GUARDS,
  type Job,
  type JobRequest,
  type Operation,
  type Origin,
  type Part,
  type PartState,
  type QueueingProgress,
  type Task,
  type Work,
} from './job.ts';
import { isChange, NO_COUNTS, type Outcome } from './outcome.ts';
import { tallied } from './profile.ts';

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

export const EMPTY_PART: Part = { state: 'EMPTY', chunks: 0, holder: null, breaks: 0, highest: 0 };

/** A job is given up when its reading, or the loading of one chunk, has broken off this many times in a row. */
export const MOST_BREAKS = 5;
/** The status of a job that was given up. */
export const GIVEN_UP = 508;

/** The status of a job whose delivery could not be read. */
export const UNREADABLE = 422;
/** The status of a job that the guard on deletions has stopped. */
export const STOPPED_BY_GUARD = 409;

export const OPEN_PART_STATES: readonly PartState[] = ['IN_QUEUE', 'IMPORTING', 'PROCESSING'];

/** Priority is left out: it changes when the records are loaded, not what becomes of them. */
export function jobKey(request: JobRequest, sha256: string): string {
  const { source, target, operation, replace, complete, allow, dryRun, encoding, profile } = request;
  // Format 1 had only `force`, true or false. Its jobs must keep their keys, or their repeats would load again.
  const lifted = allow.length === 0 ? false : allow.length === GUARDS.length || allow;
  const asked = [source, target, operation, replace, complete, lifted, dryRun, sha256];
  return createHash('sha256')
    .update(JSON.stringify([...asked, ...[encoding, profile?.digest, profile?.meaning].filter(Boolean)]))
    .digest('hex');
}

export function newJob(
  { source, target, priority, operation, dryRun }: Task,
  origin: Origin,
  identity: Pick<Job, 'id' | 'key' | 'createdAt'>,
): Job {
  return {
    ...identity,
    number: 0,
    source,
    target,
    priority,
    operation,
    dryRun,
    origin,
    state: 'QUEUEING',
    parts: { [operation]: EMPTY_PART },
    total: null,
    counts: NO_COUNTS,
    skippedBecause: {},
    notes: {},
    error: null,
    pruned: false,
    modifiedAt: identity.createdAt,
  };
}

export function claimReading(job: Job, holder: string): Job {
  checkQueueing(job);
  return heldBy(job, job.operation, holder);
}

export function noteQueueing(job: Job, queueing: QueueingProgress): Job {
  return isQueueing(job) ? { ...job, queueing } : job;
}

/** For a job that was aborted before it was ready. */
export function endQueueing(job: Job): Job {
  checkQueueing(job);
  return withPart({ ...job, total: 0 }, job.operation, { state: 'ABORT', holder: null });
}

export function makeReady(job: Job, total: number, contents?: Contents): Job {
  checkQueueing(job);
  const state = job.state === 'ABORT' ? 'ABORT' : 'IN_QUEUE';
  const ready: Job = { ...job, origin: { ...job.origin, ...contents }, total, state };
  return withPart(ready, job.operation, { ...EMPTY_PART, state: 'IN_QUEUE' });
}

export function failQueueing(job: Job, error: Failure, contents?: Contents): Job {
  checkQueueing(job);
  const state = job.state === 'ABORT' ? 'ABORT' : 'ERROR';
  const failed: Job = { ...job, origin: { ...job.origin, ...contents }, total: 0, state, error };
  return withPart(failed, job.operation, { state, holder: null });
}

export function abort(job: Job): Job {
  return isFinished(job) ? job : { ...job, state: 'ABORT' };
}

export function claimPart(job: Job, part: Operation, holder: string): Job {
  if (!openParts(job).includes(part)) throw new LeaseLost(`job ${job.id} was finished by another process`);
  const state = job.state === 'IN_QUEUE' ? 'IMPORTING' : job.state;
  return withPart(heldBy({ ...job, state }, part, holder), part, { state: 'IMPORTING' });
}

/** Gives a part back, unless another has claimed it since. */
export function leavePart(job: Job, part: Operation, holder: string): Job {
  return job.parts[part]?.holder === holder ? withPart(job, part, { holder: null }) : job;
}

/**
 * Notes which outside system a delivery is being loaded into. Earlier addresses are forgotten while no record has an
 * outcome, since they may have been mistakes.
 */
export function noteAddress(job: Job, address: string): Job {
  if (job.origin.kind !== 'delivery') return job;
  const earlier = job.counts.read > 0 ? (job.origin.addresses ?? []) : [];
  return { ...job, origin: { ...job.origin, addresses: [...new Set([...earlier, address])] } };
}

/** From here on, the job's records are rejected with this reason. */
export function fail(job: Job, failure: Failure): Job {
  return { ...job, error: job.error ?? failure };
}

/** The turn of the part's next chunk. */
export function turnOf({ job, part }: Work, holder: string): ChunkTurn {
  return { job: job.id, part, chunk: job.parts[part]?.chunks ?? 0, holder };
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
  const [skippedBecause, notes] = [{ ...job.skippedBecause }, { ...job.notes }];
  let { uneditedOnly } = job;
  let highest = job.parts[turn.part]?.highest ?? 0;
  for (const outcome of outcomes) {
    highest = Math.max(highest, outcome.sequence);
    counts[outcome.status] += 1;
    if (outcome.savesUnedited && !isChange(outcome.status)) uneditedOnly = (uneditedOnly ?? 0) + 1;
    if (outcome.because) skippedBecause[outcome.because] = (skippedBecause[outcome.because] ?? 0) + 1;
    for (const { kind, count = 1 } of outcome.notes) notes[kind] = (notes[kind] ?? 0) + count;
  }
  const tallies = tallied(job.tallies, outcomes);
  const committed = { ...(failure ? fail(job, failure) : job), counts, uneditedOnly, skippedBecause, notes, tallies };
  return withPart(committed, turn.part, { state: 'IMPORTING', chunks: turn.chunk + 1, breaks: 0, highest });
}

/** When the last part ends, the outcomes are counted against the total, so a job that lacks outcomes is never DONE. */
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
  const handledBySender = job.origin.kind === 'request' ? job.origin.handledBySender : 0;
  return job.total === null ? null : Math.max(0, job.total - job.counts.read - handledBySender);
}

/** Its messages are not all sent yet, whether or not it was aborted meanwhile. */
export function isQueueing(job: Job): boolean {
  return job.parts[job.operation]?.state === 'EMPTY';
}

function checkQueueing(job: Job): void {
  if (!isQueueing(job)) throw new LeaseLost(`job ${job.id} was queued by another process`);
}

function heldBy(job: Job, part: Operation, holder: string): Job {
  const earlier = job.parts[part] ?? EMPTY_PART;
  const brokeOff = earlier.holder !== null && earlier.holder !== holder;
  return withPart(job, part, { holder, breaks: earlier.breaks + Number(brokeOff) });
}

function shortfall(job: Job): Failure | null {
  const missing = outstanding(job);
  return missing ? { status: 500, message: `${missing} of its ${job.total} records never came from the queue` } : null;
}

function withPart(job: Job, part: Operation, change: Partial<Part>): Job {
  return { ...job, parts: { ...job.parts, [part]: { ...EMPTY_PART, ...job.parts[part], ...change } } };
}
