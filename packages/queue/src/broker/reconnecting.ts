import { messageOf, type Opening, retry } from '@accession/service';
import { ConnectionLost } from '../queue.ts';
import type { Lifeline } from './lifeline.ts';

export interface Connection {
  readonly lifeline: Lifeline;
  /** Never fails: a connection that cannot be closed in order is cut. */
  close(): Promise<void>;
}

/** Tries the work again while it fails with `ConnectionLost`, for up to `patienceMs`. */
export function retryWhileBrokerIsAway<T>(work: () => Promise<T>, { log, signal, patienceMs }: Opening): Promise<T> {
  return retry(work, {
    forMs: patienceMs,
    signal,
    when: (error) => error instanceof ConnectionLost,
    onRetry: (error) => log.warn(`${messageOf(error)}; trying again`),
  });
}

/** A connection that is made when first needed, and again after it is lost. Its users take turns. */
export class Reconnecting<C extends Connection> {
  readonly #connect: () => Promise<C>;
  readonly #opening: Opening;
  #current: C | undefined;
  #lastTurn: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(connect: () => Promise<C>, opening: Opening) {
    this.#connect = connect;
    this.#opening = opening;
  }

  /** The work may be run more than once. */
  use<T>(work: (connection: C) => Promise<T>): Promise<T> {
    return retryWhileBrokerIsAway(() => {
      const turn = this.#lastTurn.then(async () => work(await this.#connected()));
      this.#lastTurn = turn.catch(() => {});
      return turn;
    }, this.#opening);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#current?.close();
  }

  async #connected(): Promise<C> {
    if (!this.#closed && this.#current?.lifeline.signal.aborted !== false) this.#current = await this.#connect();
    if (this.#current && !this.#closed) return this.#current;
    await this.#current?.close();
    throw new Error('the connection to the broker has been closed');
  }
}
