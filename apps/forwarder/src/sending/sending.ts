/*
 * One send to one destination. It reads the feed from the destination's position, keeps each record's newest change,
 * and sends what differs from the record's receipt: first the deletions, and then the rest in the feed's order.
 *
 * The receipts alone say what the destination has, and the position only saves reading. So a position that is too low
 * does no harm, and setting it to 0 is all that a changed file or `--retry` needs. It never passes a change whose receipt
 * is unknown, or whose job has not ended.
 */

import { randomUUID } from 'node:crypto';
import { counted, formatCount } from '@accession/config';
import { dataFolder } from '@accession/disk';
import type { Lease, Receipt, ReceiptWrites } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { SendResult } from '@accession/outgoing';
import { isBug, type Keep, messageOf, pause, withAdapters } from '@accession/service';
import type { Destination } from '../destination-file.ts';
import type { Answer, Connection } from '../kind.ts';
import { seatTitles } from '../preferring/seating.ts';
import { type Progress, saveProgress } from '../progress.ts';
import { MOST_TROUBLES } from '../result.ts';
import { batchesOf } from './batches.ts';
import { NewestChanges } from './newest-changes.ts';
import { type BulkNotes, openDraftNotes, storedNotes } from './notes.ts';
import { Planner, type Step, type Stores } from './planner.ts';
import { type Attempt, receiptFor, receiptInDoubt, writesFor } from './receipt-writes.ts';

export interface Adapters extends Stores {
  readonly log: Logger;
  /** Told of every send but a dry run, also of one that had nothing to do, failed, or could not begin for a wrong file. */
  readonly onSent?: ((result: SendResult) => void | Promise<void>) | undefined;
}

export interface SendOptions {
  readonly signal: AbortSignal;
  readonly dryRun?: boolean | undefined;
  readonly retry?: boolean | undefined;
  readonly limit?: number | undefined;
  readonly allowDeletions?: boolean | undefined;
  /** So many deletions have been seen in a preview, and are allowed. */
  readonly mostDeletions?: number | undefined;
  /** No person asked for this send, so a destination that has nothing to get is left in peace. */
  readonly isAutomatic?: boolean;
  readonly onProgress?: (sent: number) => void;
}

/** A dry run has no lease, and writes nothing. */
export interface Turn {
  readonly lease: Lease | undefined;
  readonly progress: Progress;
  readonly data: string;
  readonly outbox: string | undefined;
}

const MOST_THAT_MAY_GO = 1 / 5;
/** After a signal, the batch in flight has this long to get its answer. */
const GRACE_MS = 5000;
const SAVE_EVERY_MS = 1000;
const NO_ANSWER = 'it was sent, and no answer has come';
const DELETED_AS = { delete: 'deleted', suppress: 'suppressed', leave: 'left in place' } as const;

export function emptyResult({ name, adapter }: Pick<Destination, 'name'> & Partial<Destination>): SendResult {
  const { address = '', deletes = 'delete' } = adapter ?? {};
  const counts = { stored: 0, rejected: 0, unknown: 0, behind: 0, created: 0, updated: 0, deleted: 0, leftOut: 0 };
  return {
    name,
    ...counts,
    address,
    deletedAs: DELETED_AS[deletes],
    allRejected: 0,
    troubles: [],
    error: null,
    needsConsent: false,
  };
}

export class Sending {
  readonly #adapters: Adapters;
  readonly #destination: Destination;
  readonly #lease: Lease | undefined;
  readonly #scratch: string;
  readonly #outbox: string | undefined;
  readonly #options: SendOptions;
  readonly #result: { -readonly [Key in keyof SendResult]: SendResult[Key] };
  #progress: Progress;
  #savedAt = 0;
  /** The position may not go beyond this one. */
  #ceiling = Number.POSITIVE_INFINITY;

  constructor(
    adapters: Adapters,
    destination: Destination,
    { lease, progress, data, outbox }: Turn,
    options: SendOptions,
  ) {
    this.#adapters = adapters;
    this.#destination = destination;
    this.#lease = lease;
    this.#scratch = dataFolder(data).scratch;
    this.#outbox = outbox;
    this.#options = options;
    this.#progress = options.retry ? { ...progress, position: 0 } : progress;
    this.#result = emptyResult(destination);
  }

  /** What goes wrong at the destination is part of the result. It throws only when it is stopped, or a store is away. */
  run(): Promise<SendResult> {
    const [{ receipts }, { key }] = [this.#adapters.jobs, this.#destination];
    return withAdapters(async (keep) =>
      this.#runWith(
        this.#lease
          ? storedNotes(receipts, key, this.#lease)
          : await keep(openDraftNotes(receipts, key, this.#scratch)),
      ),
    );
  }

  async #runWith(notes: BulkNotes): Promise<SendResult> {
    const { jobs } = this.#adapters;
    const { key } = this.#destination;
    const { signal } = this.#options;
    await this.#save({});
    const newest = await NewestChanges.read(jobs, this.#scratch, this.#destination, this.#progress, signal);
    const seats = this.#progress.hasSeats ? notes : undefined;
    const planner = new Planner(this.#adapters, this.#destination, newest, seats, signal);
    this.#ceiling = newest.reach;
    try {
      const isIdle = this.#options.isAutomatic && newest.isEmpty && !this.#progress.needsFinish;
      if (isIdle) await this.#save({ position: newest.reach });
      else {
        await withAdapters(async (keep) => {
          const connection = await this.#connect(notes, keep);
          if (!this.#options.dryRun) await this.#settleDoubts(connection);
          if (seats) await this.#seatTitles(planner, newest, seats);
          await this.#bringUpToDate(planner, connection);
        });
      }
    } catch (error) {
      signal.throwIfAborted();
      if (isBug(error)) this.#adapters.log.error({ err: error }, `sending to ${this.#destination.name} failed`);
      Object.assign(this.#result, { error: messageOf(error), behind: await planner.countUnsent() });
    } finally {
      newest.close();
    }
    const unknown = this.#lease ? await jobs.receipts.count(key, 'unknown') : this.#result.unknown;
    const allRejected = await jobs.receipts.count(key, 'rejected');
    return { ...this.#result, unknown, allRejected, leftOut: planner.leftOut };
  }

  #seatTitles(planner: Planner, newest: NewestChanges, notes: BulkNotes): Promise<void> {
    return seatTitles({
      destination: this.#destination,
      newest,
      notes,
      receipts: this.#adapters.jobs.receipts,
      signal: this.#options.signal,
      offerOf: (change) => planner.offerOf(change),
      write: (key, writes) => this.#write(writes, key),
    });
  }

  async #bringUpToDate(planner: Planner, connection: Connection): Promise<void> {
    const { retry = false, dryRun, limit = Number.POSITIVE_INFINITY, signal } = this.#options;
    const deletions = await this.#countDeletions(planner);
    const objection = await this.#objectionTo(deletions.sent);
    Object.assign(this.#result, { error: objection ?? null, needsConsent: objection !== undefined });
    const steps = async function* (): AsyncIterable<Step> {
      if (deletions.steps > 0) yield* planner.deletions(retry);
      yield* planner.writes(retry, connection);
    };
    const onBeyond = ({ does, draft }: Step): void => {
      this.#ceiling = Math.min(this.#ceiling, draft.position - 1);
      if (does !== 'confirm') this.#result.behind += 1;
    };
    const { batch } = this.#destination.adapter;
    for await (const some of batchesOf(steps(), batch, objection && !dryRun ? 0 : limit, onBeyond)) {
      signal.throwIfAborted();
      await this.#take(some, connection);
    }

    if (dryRun) return;
    if (this.#progress.needsFinish) {
      await this.#lease?.keepFresh();
      await connection.finish?.();
    }
    await this.#save({ needsFinish: false, position: this.#ceiling });
  }

  async #connect(notes: BulkNotes, keep: Keep): Promise<Connection> {
    const { log: logger } = this.#adapters;
    const { name, adapter } = this.#destination;
    const { retry = false, dryRun = false, signal } = this.#options;
    const lease = this.#lease;
    const keepLease = async (): Promise<void> => lease?.keepFresh();
    const late = await keep(signalAfterGrace(signal));
    const context = { name, notes, outbox: this.#outbox, retry, dryRun, keepLease, signal: late.signal, logger };
    const connection = await adapter.connect(context);
    await keep(Promise.resolve({ close: async () => connection.close?.() }));
    return connection;
  }

  async #settleDoubts(connection: Connection): Promise<void> {
    if (!connection.settle) return;
    const doubts = await this.#adapters.jobs.receipts.unknown(this.#destination.key);
    if (doubts.length === 0) return;
    const answers = await connection.settle(
      doubts.map(({ id, kind, action, token = '' }) => ({ id, kind, action, token })),
    );
    const pairs: [Receipt | undefined, Receipt][] = [];
    const forget: string[] = [];
    for (const [index, { status, reason, at, isHeld, token = '', previous, ...draft }] of doubts.entries()) {
      const answer = answers[index];
      if (answer) pairs.push([previous, this.#count(receiptFor({ draft, last: previous }, answer, token))]);
      else if (previous) pairs.push([undefined, previous]);
      else forget.push(draft.id);
    }
    await this.#write({ ...writesFor(pairs), forget });
  }

  async #countDeletions(planner: Planner): Promise<{ steps: number; sent: number }> {
    const count = { steps: 0, sent: 0 };
    if (this.#progress.sources.length === 0) return count;
    for await (const { does, last } of planner.deletions(this.#options.retry ?? false)) {
      count.steps += 1;
      // One that is in doubt has been allowed before.
      if (does === 'send' && last?.isHeld && !(last.action === 'delete' && last.status === 'unknown')) count.sent += 1;
    }
    return count;
  }

  async #objectionTo(deletions: number): Promise<string | undefined> {
    const { name, key, adapter } = this.#destination;
    const { allowDeletions, mostDeletions = 0 } = this.#options;
    if (deletions <= mostDeletions || allowDeletions || adapter.deletes === 'leave') return undefined;
    const held = await this.#adapters.jobs.receipts.count(key, 'held');
    if (deletions <= held * MOST_THAT_MAY_GO) return undefined;
    return (
      `${formatCount(deletions)} of its ${counted(held, 'record')} would be ${this.#result.deletedAs}, which is more ` +
      `than a fifth, so nothing is sent until you run "accession send ${name} --allow deletions"`
    );
  }

  async #take(steps: readonly Step[], connection: Connection): Promise<void> {
    const token = randomUUID();
    const sent = steps.filter((step) => step.does === 'send');
    const answers = sent.length > 0 ? await this.#ask(connection, sent, token) : [];
    if (answers.length !== sent.length)
      throw new RangeError(`${answers.length} answers came to ${sent.length} changes`);
    const pairs: [Attempt['last'], Receipt][] = [];
    for (const [index, step] of sent.entries()) {
      pairs.push([step.last, this.#count(receiptFor(step, answers[index] as Answer, token))]);
    }
    for (const step of steps) {
      if (step.does === 'reject') {
        pairs.push([step.last, this.#count(receiptFor(step, { status: 'rejected', reason: step.reason }, token))]);
      } else if (step.does === 'confirm') {
        pairs.push([step.last, receiptFor(step, { status: 'stored', remoteId: step.last.remoteId ?? '' }, token)]);
      }
    }
    await this.#write(writesFor(pairs));
    this.#options.onProgress?.(this.#result.stored + this.#result.rejected);

    const { action, position } = (steps.at(-1) as Step).draft;
    const isDue = action !== 'delete' && Math.abs(Date.now() - this.#savedAt) > SAVE_EVERY_MS;
    if (isDue) await this.#save({ position: Math.min(position, this.#ceiling) });
  }

  async #ask(connection: Connection, steps: readonly (Step & { does: 'send' })[], token: string): Promise<Answer[]> {
    const changes = steps.map(({ change }) => change);
    if (this.#options.dryRun)
      return connection.preview?.(changes) ?? changes.map(() => ({ status: 'stored', remoteId: '' }));
    const sources = [...new Set([...this.#progress.sources, ...changes.map(({ source }) => source)])];
    if (!this.#progress.needsFinish || sources.length > this.#progress.sources.length) {
      await this.#save({ needsFinish: true, sources });
    }
    await this.#write({ latest: steps.map((step) => receiptInDoubt(step, token, NO_ANSWER)) });
    return connection.send({ token, changes });
  }

  #count(receipt: Receipt): Receipt {
    const { id, status, action, position, reason = '' } = receipt;
    const result = this.#result;
    result[status] += 1;
    if (status === 'stored') result[`${action}d`] += 1;
    else if (result.troubles.length < MOST_TROUBLES) result.troubles = [...result.troubles, { id, status, reason }];
    if (status === 'unknown') this.#ceiling = Math.min(this.#ceiling, position - 1);
    return receipt;
  }

  async #write(writes: ReceiptWrites, key = this.#destination.key): Promise<void> {
    if (!this.#lease) return;
    await this.#lease.keepFresh();
    await this.#adapters.jobs.receipts.write(key, writes);
  }

  async #save(news: Partial<Progress>): Promise<void> {
    if (!this.#lease) return;
    await this.#lease.keepFresh();
    this.#progress = { ...this.#progress, ...news };
    await saveProgress(this.#adapters.jobs, this.#destination.key, this.#progress);
    this.#savedAt = Date.now();
  }
}

/** A signal that follows the given one after `GRACE_MS`. */
async function signalAfterGrace(signal: AbortSignal): Promise<{ signal: AbortSignal; close(): Promise<void> }> {
  const late = new AbortController();
  const follow = (): void => void pause(GRACE_MS, late.signal).then(() => late.abort(signal.reason));
  signal.throwIfAborted();
  signal.addEventListener('abort', follow, { once: true });
  return {
    signal: late.signal,
    async close(): Promise<void> {
      signal.removeEventListener('abort', follow);
      late.abort();
    },
  };
}
