import { setMaxListeners } from 'node:events';
import { watchFinishedJobs } from '@accession/jobs';
import type { SendResult } from '@accession/outgoing';
import { messageOf, pause, untilDone } from '@accession/service';
import { answerDashboard } from './dashboard/answer-dashboard.ts';
import type { Destination } from './destination-file.ts';
import { destinationNames, readDestination } from './destinations.ts';
import { readProgress } from './progress.ts';
import { describeResult, emptyResult } from './result.ts';
import { sendTo } from './send.ts';
import type { Adapters } from './sending/sending.ts';
import type { SendSettings } from './settings.ts';

/** What the service knows of one destination. */
interface DestinationState {
  /** The digest of its file and the number of ended jobs when its last send began. A change of either starts a send. */
  lastBasis?: string;
  running?: { readonly file: string; readonly stop: AbortController; readonly ended: Promise<void> } | undefined;
  /** When to send again although nothing has changed. */
  dueAt: number;
  waitMs: number;
  /** What the log last said was wrong. */
  loggedError?: string | undefined;
}

const LOOK_MS = 500;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;

/**
 * Keeps every started destination up to date until the signal fires, each on its own. It sends when a job has ended or a
 * destination's file has changed, and after a fault it tries again with ever longer waits.
 */
export async function forward(adapters: Adapters, settings: SendSettings, signal: AbortSignal): Promise<void> {
  const watch = { log: adapters.log, signal };
  const forwarder = new Forwarder(adapters, settings, signal);
  setMaxListeners(0, signal);
  await Promise.all([
    untilDone('following the jobs', watch, () =>
      watchFinishedJobs(adapters.jobs, signal, () => forwarder.noteEndedJob()),
    ),
    untilDone('answering the dashboard', watch, () => answerDashboard(adapters, settings, signal)),
    untilDone('watching the destinations', watch, async () => {
      for (; !signal.aborted; await pause(LOOK_MS, signal)) await forwarder.checkDestinations();
    }),
  ]);
  await forwarder.waitForSends();
}

class Forwarder {
  readonly #adapters: Adapters;
  readonly #settings: SendSettings;
  readonly #signal: AbortSignal;
  readonly #states = new Map<string, DestinationState>();
  #endedJobs = 0;

  constructor(adapters: Adapters, settings: SendSettings, signal: AbortSignal) {
    this.#adapters = adapters;
    this.#settings = settings;
    this.#signal = signal;
  }

  noteEndedJob(): void {
    this.#endedJobs += 1;
  }

  async checkDestinations(): Promise<void> {
    const names = await destinationNames(this.#settings.ACCESSION_DATA);
    for (const [name, state] of this.#states) if (!names.includes(name)) state.running?.stop.abort();
    for (const name of names) {
      const state = this.#states.get(name) ?? { dueAt: Number.POSITIVE_INFINITY, waitMs: FIRST_WAIT_MS };
      this.#states.set(name, state);
      await this.#startSendIfDue(name, state);
    }
  }

  async waitForSends(): Promise<void> {
    await Promise.all([...this.#states.values()].map(({ running }) => running?.ended));
  }

  async #startSendIfDue(name: string, state: DestinationState): Promise<void> {
    const destination = await readDestination(this.#settings.ACCESSION_DATA, name).catch((error) =>
      this.#reportWrongFile(name, state, messageOf(error)),
    );
    const file = destination && !destination.isPaused ? destination.digest : undefined;
    if (state.running && state.running.file !== file) state.running.stop.abort();
    if (state.running) return;
    if (!destination || !file) return void Object.assign(state, { lastBasis: undefined });
    const basis = `${file} ${this.#endedJobs}`;
    if (basis === state.lastBasis && performance.now() < state.dueAt) return;
    if (!(await readProgress(this.#adapters.jobs, destination)).isStarted) return;

    const stop = new AbortController();
    const ended = this.#send(destination, state, AbortSignal.any([this.#signal, stop.signal])).finally(() => {
      state.running = undefined;
    });
    Object.assign(state, { lastBasis: basis, running: { file, stop, ended } });
  }

  async #send(destination: Destination, state: DestinationState, signal: AbortSignal): Promise<void> {
    let [isDone, needsConsent] = [false, false];
    try {
      const result = await sendTo(this.#adapters, this.#settings, destination, { signal, isAutomatic: true });
      [isDone, needsConsent] = [!result.error && result.unknown === 0, result.needsConsent];
      this.#logResult(result, state);
    } catch (error) {
      if (!signal.aborted) this.#logErrorOnce(state, `sending to ${destination.name} failed: ${messageOf(error)}`);
    }
    // Even after a complete send there is a next one, since a command may break off and leave work behind.
    state.dueAt = needsConsent
      ? Number.POSITIVE_INFINITY
      : performance.now() + (isDone ? LONGEST_WAIT_MS : state.waitMs);
    state.waitMs = isDone ? FIRST_WAIT_MS : Math.min(state.waitMs * 2, LONGEST_WAIT_MS);
  }

  #logResult(result: SendResult, state: DestinationState): void {
    const { log } = this.#adapters;
    const { name, stored, rejected, unknown, behind, troubles, error } = result;
    const fields = { destination: name, stored, rejected, unknown, behind };
    if (stored + rejected > 0) log.info(fields, `sent to ${name}: ${describeResult(result)}`);
    for (const { id, status, reason } of troubles) log.warn(`${id} is ${status} at ${name}: ${reason}`);
    if (error) this.#logErrorOnce(state, `sending to ${name} stopped: ${error}`);
    else state.loggedError = undefined;
  }

  async #reportWrongFile(name: string, state: DestinationState, error: string): Promise<undefined> {
    const message = `nothing is sent to ${name}: ${error}`;
    if (message !== state.loggedError) await this.#adapters.onSent?.({ ...emptyResult({ name }), error });
    this.#logErrorOnce(state, message);
  }

  /** The log says each thing once, however long it lasts. */
  #logErrorOnce(state: DestinationState, message: string): void {
    if (message !== state.loggedError) this.#adapters.log.error(message);
    state.loggedError = message;
  }
}
