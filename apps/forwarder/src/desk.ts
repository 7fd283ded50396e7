import { Lease } from '@accession/jobs';
import {
  DESK_LEASE,
  type DestinationReport,
  destinationReports,
  type SendAnswer,
  type SendRequest,
  sendAnswer,
  sendingLease,
  sendRequest,
} from '@accession/outgoing';
import { messageOf, pause } from '@accession/service';
import type { Destination } from './destination-file.ts';
import { destinationNames, readDestination } from './destinations.ts';
import { readProgress } from './progress.ts';
import { countUnsent, sendTo } from './send.ts';
import type { Adapters } from './sending/sending.ts';
import type { SendSettings } from './settings.ts';

interface Count {
  readonly behind: number;
  /** All that it depends on. */
  readonly basis: string;
  readonly restsUntil: number;
}

interface Errand {
  readonly digest: string;
  readonly stop: AbortController;
  readonly ended: Promise<unknown>;
}

const LOOK_MS = 500;
/** Counting takes at most a tenth of the time. */
const REST_AFTER_COUNT = 9;

/** Tells the dashboard how the destinations stand, and makes the previews and sends that are asked for there. */
export async function attendDesk(adapters: Adapters, settings: SendSettings, signal: AbortSignal): Promise<void> {
  const { jobs } = adapters;
  const hasWork = async (): Promise<boolean> =>
    (await destinationNames(settings.ACCESSION_DATA)).length > 0 || !!(await destinationReports(jobs).get())?.length;
  for (; !signal.aborted; await pause(LOOK_MS, signal)) {
    const lease = (await hasWork()) && (await Lease.take(jobs.leases, DESK_LEASE, settings.LEASE_SECONDS));
    if (!lease) continue;
    const desk = new Desk(adapters, settings, signal);
    try {
      for (; !signal.aborted; await pause(LOOK_MS, signal)) {
        await lease.keepFresh();
        await desk.look();
      }
    } finally {
      await desk.close();
      await lease.release();
    }
  }
}

class Desk {
  readonly #adapters: Adapters;
  readonly #settings: SendSettings;
  readonly #signal: AbortSignal;
  /** Both by the destination's key. */
  readonly #counts = new Map<string, Count>();
  readonly #errands = new Map<string, Errand>();
  #reported = '';

  constructor(adapters: Adapters, settings: SendSettings, signal: AbortSignal) {
    this.#adapters = adapters;
    this.#settings = settings;
    this.#signal = signal;
  }

  async look(): Promise<void> {
    const { ACCESSION_DATA: data } = this.#settings;
    const files: (Destination | { name: string; fault: string })[] = [];
    for (const name of await destinationNames(data)) {
      files.push(await readDestination(data, name).catch((error) => ({ name, fault: messageOf(error) })));
    }
    const destinations = files.filter((file) => 'key' in file);
    for (const [key, { digest, stop }] of this.#errands) {
      if (!destinations.some((one) => one.key === key && one.digest === digest && !one.isPaused)) stop.abort();
    }
    for (const destination of destinations) await this.#takeRequest(destination);

    const reports: DestinationReport[] = [];
    for (const file of files) reports.push('key' in file ? await this.#reportOn(file) : file);
    if (JSON.stringify(reports) === this.#reported) return;
    await destinationReports(this.#adapters.jobs).set(reports);
    this.#reported = JSON.stringify(reports);
  }

  async close(): Promise<void> {
    const errands = [...this.#errands.values()];
    for (const { stop } of errands) stop.abort();
    await Promise.all(errands.map(({ ended }) => ended));
  }

  async #reportOn(destination: Destination): Promise<DestinationReport> {
    const { jobs } = this.#adapters;
    const { name, key, digest, isPaused, adapter } = destination;
    const { isStarted, position } = await readProgress(jobs, destination);
    const unfinished = (await jobs.list({ unfinished: true })).map(({ id }) => id);
    const isSending = await jobs.leases.isHeld(sendingLease(key));
    const basis = [digest, position, await jobs.feed.head(), unfinished, isSending].join();
    let count = this.#counts.get(key);
    if (!count || ((isSending || count.basis !== basis) && performance.now() > count.restsUntil)) {
      const began = performance.now();
      const behind = await countUnsent(this.#adapters, this.#settings, destination, this.#signal);
      count = { behind, basis, restsUntil: performance.now() + (performance.now() - began) * REST_AFTER_COUNT };
      this.#counts.set(key, count);
    }
    return { name, key, digest, address: adapter.address, isPaused, isStarted, behind: count.behind };
  }

  async #takeRequest(destination: Destination): Promise<void> {
    const { jobs, log } = this.#adapters;
    const { name, key, digest } = destination;
    const request = this.#errands.has(key) ? undefined : await sendRequest(jobs, key).get();
    if (!request) return;
    const answers = sendAnswer(jobs, key);
    const known = await answers.get();
    if (known?.id === request.id) {
      // Whoever began it has died. It is not begun again, or a trial would send twice as many.
      if (!known.result && !known.failure) await answers.set({ ...known, failure: 'it was interrupted' });
      return;
    }
    const begun = { id: request.id, at: new Date().toISOString(), head: await jobs.feed.head() };
    await answers.set(begun);
    const stop = new AbortController();
    const ended = this.#carryOut(request, destination, AbortSignal.any([this.#signal, stop.signal]))
      .then((outcome) => answers.set({ ...begun, ...outcome }))
      .catch((error) => log.error(`the dashboard cannot be told of the send to ${name}: ${messageOf(error)}`))
      .finally(() => {
        this.#errands.delete(key);
        this.#counts.delete(key);
      });
    this.#errands.set(key, { digest, stop, ended });
  }

  async #carryOut(
    { digest, dryRun, retry, limit, mostDeletions }: SendRequest,
    destination: Destination,
    signal: AbortSignal,
  ): Promise<Pick<SendAnswer, 'result' | 'failure'>> {
    if (digest !== destination.digest || destination.isPaused)
      return { failure: 'the destination’s file has changed meanwhile, so nothing was sent' };
    try {
      const options = { signal, dryRun, retry, limit, mostDeletions };
      return { result: await sendTo(this.#adapters, this.#settings, destination, options) };
    } catch (error) {
      return { failure: signal.aborted ? 'it was interrupted' : messageOf(error) };
    }
  }
}
