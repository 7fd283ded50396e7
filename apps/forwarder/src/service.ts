import { setMaxListeners } from 'node:events';
import { watchFinishedJobs } from '@accession/jobs';
import type { SendResult } from '@accession/outgoing';
import { messageOf, pause, untilDone } from '@accession/service';
import { attendDesk } from './desk.ts';
import type { Destination } from './destination-file.ts';
import { destinationNames, readDestination } from './destinations.ts';
import { readProgress } from './progress.ts';
import { describeResult } from './result.ts';
import { sendTo } from './send.ts';
import { type Adapters, emptyResult } from './sending/sending.ts';
import type { SendSettings } from './settings.ts';

/** What the service knows of one destination. */
interface Lane {
  /** What its last send began under: its file, and the number of times that a job had ended. */
  seen?: string;
  running?: { readonly file: string; readonly stop: AbortController; readonly ended: Promise<void> } | undefined;
  /** When to send again although nothing has changed. */
  dueAt: number;
  waitMs: number;
  /** What the log last said was wrong. */
  complaint?: string | undefined;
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
    untilDone('following the jobs', watch, () => watchFinishedJobs(adapters.jobs, signal, () => forwarder.noteJob())),
    untilDone('answering the dashboard', watch, () => attendDesk(adapters, settings, signal)),
    untilDone('watching the destinations', watch, async () => {
      for (; !signal.aborted; await pause(LOOK_MS, signal)) await forwarder.look();
    }),
  ]);
  await forwarder.idle();
}

class Forwarder {
  readonly #adapters: Adapters;
  readonly #settings: SendSettings;
  readonly #signal: AbortSignal;
  readonly #lanes = new Map<string, Lane>();
  #endedJobs = 0;

  constructor(adapters: Adapters, settings: SendSettings, signal: AbortSignal) {
    this.#adapters = adapters;
    this.#settings = settings;
    this.#signal = signal;
  }

  noteJob(): void {
    this.#endedJobs += 1;
  }

  async look(): Promise<void> {
    const names = await destinationNames(this.#settings.ACCESSION_DATA);
    for (const [name, lane] of this.#lanes) if (!names.includes(name)) lane.running?.stop.abort();
    for (const name of names) {
      const lane = this.#lanes.get(name) ?? { dueAt: Number.POSITIVE_INFINITY, waitMs: FIRST_WAIT_MS };
      this.#lanes.set(name, lane);
      await this.#tend(name, lane);
    }
  }

  async idle(): Promise<void> {
    await Promise.all([...this.#lanes.values()].map(({ running }) => running?.ended));
  }

  async #tend(name: string, lane: Lane): Promise<void> {
    const destination = await readDestination(this.#settings.ACCESSION_DATA, name).catch((error) =>
      this.#tellOfWrongFile(name, lane, messageOf(error)),
    );
    const file = destination && !destination.isPaused ? destination.digest : undefined;
    if (lane.running && lane.running.file !== file) lane.running.stop.abort();
    if (lane.running) return;
    if (!destination || !file) return void Object.assign(lane, { seen: undefined });
    const seen = `${file} ${this.#endedJobs}`;
    if (seen === lane.seen && performance.now() < lane.dueAt) return;
    if (!(await readProgress(this.#adapters.jobs, destination)).isStarted) return;

    const stop = new AbortController();
    const ended = this.#send(destination, lane, AbortSignal.any([this.#signal, stop.signal])).finally(() => {
      lane.running = undefined;
    });
    Object.assign(lane, { seen, running: { file, stop, ended } });
  }

  async #send(destination: Destination, lane: Lane, signal: AbortSignal): Promise<void> {
    let [isDone, needsConsent] = [false, false];
    try {
      const result = await sendTo(this.#adapters, this.#settings, destination, { signal, isAutomatic: true });
      [isDone, needsConsent] = [!result.error && result.unknown === 0, result.needsConsent];
      this.#tell(result, lane);
    } catch (error) {
      if (!signal.aborted) this.#complain(lane, `sending to ${destination.name} failed: ${messageOf(error)}`);
    }
    // Also where all is done, a command may yet break off and leave work behind.
    lane.dueAt = needsConsent ? Number.POSITIVE_INFINITY : performance.now() + (isDone ? LONGEST_WAIT_MS : lane.waitMs);
    lane.waitMs = isDone ? FIRST_WAIT_MS : Math.min(lane.waitMs * 2, LONGEST_WAIT_MS);
  }

  #tell(result: SendResult, lane: Lane): void {
    const { log } = this.#adapters;
    const { name, stored, rejected, unknown, behind, troubles, error } = result;
    const fields = { destination: name, stored, rejected, unknown, behind };
    if (stored + rejected > 0) log.info(fields, `sent to ${name}: ${describeResult(result)}`);
    for (const { id, status, reason } of troubles) log.warn(`${id} is ${status} at ${name}: ${reason}`);
    if (error) this.#complain(lane, `sending to ${name} stopped: ${error}`);
    else lane.complaint = undefined;
  }

  async #tellOfWrongFile(name: string, lane: Lane, error: string): Promise<undefined> {
    const complaint = `nothing is sent to ${name}: ${error}`;
    if (complaint !== lane.complaint) await this.#adapters.onSent?.({ ...emptyResult({ name }), error });
    this.#complain(lane, complaint);
  }

  /** The log says each thing once, however long it lasts. */
  #complain(lane: Lane, complaint: string): void {
    if (complaint !== lane.complaint) this.#adapters.log.error(complaint);
    lane.complaint = complaint;
  }
}
