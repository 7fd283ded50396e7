/*
 * One send to one destination. It reads the feed from the destination's position, keeps each record's newest change,
 * and sends what differs from the record's receipt: first the deletions, and then the rest in the feed's order.
 *
 * The receipts alone say what the destination has, and the position only saves reading. So a position that is too low
 * does no harm, and setting it to 0 is all that a changed file or `--retry` needs. It never passes a change whose receipt
 * is unknown, or whose job has not ended.
 */

import { randomUUID } from 'node:crypto';
import { dataFolder } from '@accession/disk';
import type { Lease, Receipt } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { SendResult } from '@accession/outgoing';
import { isBug, type Keep, messageOf, pause, withAdapters } from '@accession/service';
import type { Destination } from '../destination-file.ts';
import type { Answer, Connection } from '../kind.ts';
import { choosePreferred } from '../preferring/choose-preferred.ts';
import type { Progress } from '../progress.ts';
import { batchesOf } from './batches.ts';
import { countDeletions, type DeletionConsent, objectionToDeletions } from './deletion-guard.ts';
import { NewestChanges } from './newest-changes.ts';
import { type BulkNotes, openDryRunNotes, storedNotes } from './notes.ts';
import { Planner, type Step, type Stores } from './planner.ts';
import { type Attempt, receiptFor, receiptInDoubt, writesFor } from './receipt-writes.ts';
import { SendState } from './send-state.ts';

export interface Adapters extends Stores {
  readonly log: Logger;
  /** Told of every send but a dry run, also of one that had nothing to do, failed, or could not begin for a wrong file. */
  readonly onSent?: ((result: SendResult) => void | Promise<void>) | undefined;
}

export interface SendOptions extends DeletionConsent {
  readonly signal: AbortSignal;
  readonly dryRun?: boolean | undefined;
  readonly retry?: boolean | undefined;
  readonly limit?: number | undefined;
  /** No person asked for this send, so the destination is not contacted if there is nothing to send. */
  readonly isAutomatic?: boolean;
  readonly onProgress?: (sent: number) => void;
}

/** What a send starts from. A dry run has no lease, and writes nothing. */
interface Start {
  readonly lease: Lease | undefined;
  readonly progress: Progress;
  readonly data: string;
  readonly outbox: string | undefined;
}

/** After a signal, the batch in flight has this long to get its answer. */
const GRACE_MS = 5000;
const NO_ANSWER = 'it was sent, and no answer has come';

export class Sending {
  readonly #adapters: Adapters;
  readonly #destination: Destination;
  readonly #lease: Lease | undefined;
  readonly #scratch: string;
  readonly #outbox: string | undefined;
  readonly #options: SendOptions;
  readonly #state: SendState;

  constructor(
    adapters: Adapters,
    destination: Destination,
    { lease, progress, data, outbox }: Start,
    options: SendOptions,
  ) {
    this.#adapters = adapters;
    this.#destination = destination;
    this.#lease = lease;
    this.#scratch = dataFolder(data).scratch;
    this.#outbox = outbox;
    this.#options = options;
    const start = options.retry ? { ...progress, position: 0 } : progress;
    this.#state = new SendState(adapters.jobs, destination, lease, start);
  }

  /** What goes wrong at the destination is part of the result. It throws only when it is stopped, or a store is away. */
  run(): Promise<SendResult> {
    const { receipts } = this.#adapters.jobs;
    const { key } = this.#destination;
    return withAdapters(async (keep) =>
      this.#runWith(
        this.#lease
          ? storedNotes(receipts, key, this.#lease)
          : await keep(openDryRunNotes(receipts, key, this.#scratch)),
      ),
    );
  }

  async #runWith(notes: BulkNotes): Promise<SendResult> {
    const { jobs, log } = this.#adapters;
    const { signal, isAutomatic, dryRun } = this.#options;
    const destination = this.#destination;
    const state = this.#state;
    await state.saveProgress({});
    const newest = await NewestChanges.read(jobs, this.#scratch, destination, state.progress, signal);
    const preferNotes = state.progress.hasUsedPrefer ? notes : undefined;
    const planner = new Planner(this.#adapters, destination, newest, preferNotes, signal);
    state.limitPosition(newest.endPosition);
    try {
      const isIdle = isAutomatic && newest.isEmpty && !state.progress.needsFinish;
      if (isIdle) await state.saveEnd();
      else {
        await withAdapters(async (keep) => {
          const connection = await this.#connect(notes, keep);
          if (!dryRun) await this.#settleDoubts(connection);
          if (preferNotes) await this.#choosePreferred(planner, newest, preferNotes);
          await this.#bringUpToDate(planner, connection);
        });
      }
    } catch (error) {
      signal.throwIfAborted();
      if (isBug(error)) log.error({ err: error }, `sending to ${destination.name} failed`);
      Object.assign(state.result, { error: messageOf(error), behind: await planner.countUnsent() });
    } finally {
      newest.close();
    }
    const unknown = this.#lease ? await jobs.receipts.count(destination.key, 'unknown') : state.result.unknown;
    const allRejected = await jobs.receipts.count(destination.key, 'rejected');
    return { ...state.result, unknown, allRejected, leftOut: planner.leftOut };
  }

  async #connect(notes: BulkNotes, keep: Keep): Promise<Connection> {
    const { log: logger } = this.#adapters;
    const { name, adapter } = this.#destination;
    const { retry = false, dryRun = false, signal } = this.#options;
    const lease = this.#lease;
    const keepLease = async (): Promise<void> => lease?.keepFresh();
    const delayed = await keep(signalAfterGrace(signal));
    const context = { name, notes, outbox: this.#outbox, retry, dryRun, keepLease, signal: delayed.signal, logger };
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
      if (answer) pairs.push([previous, this.#state.count(receiptFor({ draft, last: previous }, answer, token))]);
      else if (previous) pairs.push([undefined, previous]);
      else forget.push(draft.id);
    }
    await this.#state.writeReceipts({ ...writesFor(pairs), forget });
  }

  #choosePreferred(planner: Planner, newest: NewestChanges, notes: BulkNotes): Promise<void> {
    return choosePreferred({
      destination: this.#destination,
      newest,
      notes,
      receipts: this.#adapters.jobs.receipts,
      signal: this.#options.signal,
      candidateOf: (change) => planner.candidateOf(change),
      write: (key, writes) => this.#state.writeReceipts(writes, key),
    });
  }

  async #bringUpToDate(planner: Planner, connection: Connection): Promise<void> {
    const { retry = false, dryRun, limit = Number.POSITIVE_INFINITY, signal } = this.#options;
    const state = this.#state;
    const { receipts } = this.#adapters.jobs;
    const hasSentBefore = state.progress.sources.length > 0;
    const deletions = await countDeletions(hasSentBefore ? planner.deletions(retry) : []);
    const objection = await objectionToDeletions(deletions.needingConsent, this.#destination, receipts, this.#options);
    Object.assign(state.result, { error: objection ?? null, needsConsent: objection !== undefined });

    const steps = async function* (): AsyncIterable<Step> {
      if (deletions.steps > 0) yield* planner.deletions(retry);
      yield* planner.writes(retry, connection);
    };
    const onOverLimit = ({ does, draft }: Step): void => {
      state.limitPosition(draft.position - 1);
      if (does !== 'confirm') state.result.behind += 1;
    };
    const mostToSend = objection && !dryRun ? 0 : limit;
    for await (const batch of batchesOf(steps(), this.#destination.adapter.batch, mostToSend, onOverLimit)) {
      signal.throwIfAborted();
      await this.#carryOut(batch, connection);
    }

    if (dryRun) return;
    if (state.progress.needsFinish) {
      await this.#lease?.keepFresh();
      await connection.finish?.();
    }
    await state.saveEnd();
  }

  /** Sends the changes of one batch, and writes a receipt for each of its steps. */
  async #carryOut(steps: readonly Step[], connection: Connection): Promise<void> {
    const state = this.#state;
    const token = randomUUID();
    const sent = steps.filter((step) => step.does === 'send');
    const answers = sent.length > 0 ? await this.#sendChanges(connection, sent, token) : [];
    if (answers.length !== sent.length)
      throw new RangeError(`${answers.length} answers came to ${sent.length} changes`);
    const pairs: [Attempt['last'], Receipt][] = [];
    for (const [index, step] of sent.entries()) {
      pairs.push([step.last, state.count(receiptFor(step, answers[index] as Answer, token))]);
    }
    for (const step of steps) {
      if (step.does === 'reject') {
        pairs.push([step.last, state.count(receiptFor(step, { status: 'rejected', reason: step.reason }, token))]);
      } else if (step.does === 'confirm') {
        pairs.push([step.last, receiptFor(step, { status: 'stored', remoteId: step.last.remoteId ?? '' }, token)]);
      }
    }
    await state.writeReceipts(writesFor(pairs));
    this.#options.onProgress?.(state.result.stored + state.result.rejected);

    // Deletions go ahead of the feed's order, so their positions do not say how far the send has come.
    const { action, position } = (steps.at(-1) as Step).draft;
    if (action !== 'delete') await state.savePositionIfDue(position);
  }

  /** The receipts are stored as unknown first, so that a crash leaves a trace of all that may have arrived. */
  async #sendChanges(
    connection: Connection,
    steps: readonly (Step & { does: 'send' })[],
    token: string,
  ): Promise<Answer[]> {
    const changes = steps.map(({ change }) => change);
    if (this.#options.dryRun)
      return connection.preview?.(changes) ?? changes.map(() => ({ status: 'stored', remoteId: '' }));
    await this.#state.saveBatchBegun(changes.map(({ source }) => source));
    await this.#state.writeReceipts({ latest: steps.map((step) => receiptInDoubt(step, token, NO_ANSWER)) });
    return connection.send({ token, changes });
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
