import { type SendAnswer, type SendRequest, sendAnswer, sendRequest } from '@accession/outgoing';
import { messageOf } from '@accession/service';
import type { Destination } from '../destination-file.ts';
import { sendTo } from '../send.ts';
import type { Adapters } from '../sending/sending.ts';
import type { SendSettings } from '../settings.ts';

interface RunningSend {
  readonly digest: string;
  readonly stop: AbortController;
  readonly ended: Promise<unknown>;
}

/** Carries out the previews and sends that people ask for in the dashboard, one at a time for each destination. */
export class RequestedSends {
  readonly #adapters: Adapters;
  readonly #settings: SendSettings;
  readonly #signal: AbortSignal;
  readonly #onEnded: (key: string) => void;
  /** By the destination's key. */
  readonly #running = new Map<string, RunningSend>();

  constructor(adapters: Adapters, settings: SendSettings, signal: AbortSignal, onEnded: (key: string) => void) {
    this.#adapters = adapters;
    this.#settings = settings;
    this.#signal = signal;
    this.#onEnded = onEnded;
  }

  /** Stops each send whose destination has been changed, paused or removed, and starts those that are newly asked for. */
  async update(destinations: readonly Destination[]): Promise<void> {
    for (const [key, { digest, stop }] of this.#running) {
      if (!destinations.some((one) => one.key === key && one.digest === digest && !one.isPaused)) stop.abort();
    }
    for (const destination of destinations) await this.#startIfRequested(destination);
  }

  async close(): Promise<void> {
    const running = [...this.#running.values()];
    for (const { stop } of running) stop.abort();
    await Promise.all(running.map(({ ended }) => ended));
  }

  async #startIfRequested(destination: Destination): Promise<void> {
    const { jobs, log } = this.#adapters;
    const { name, key, digest } = destination;
    const request = this.#running.has(key) ? undefined : await sendRequest(jobs, key).get();
    if (!request) return;
    const answers = sendAnswer(jobs, key);
    const known = await answers.get();
    if (known?.id === request.id) {
      // The forwarder that began this send has died. It is not begun again, or a trial of ten would send twenty.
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
        this.#running.delete(key);
        this.#onEnded(key);
      });
    this.#running.set(key, { digest, stop, ended });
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
