/*
 * Messages go out a window at a time, and the next window waits until the broker has answered for all of this one. If the
 * connection is lost, the messages with no answer are sent again, so the queue may get them twice.
 *
 * A broker does not say how large a message may be. It closes the connection, and the other messages under way lose their
 * answers too. So a message that is larger than any before it is sent alone, and a refusal can only be meant for it.
 */
import { ConnectionLost, type Message, type Refusal } from '../queue.ts';
import type { Connection, Reconnecting } from './reconnecting.ts';

export interface Publisher extends Connection {
  /** Resolves when the broker has stored the message, or with the reason why it cannot even be sent. */
  publish(queue: string, message: Message): Promise<string | undefined>;
}

/** A broker refuses a message that is too large by closing the connection. */
export class HungUpOnSize extends ConnectionLost {}

/** The back-pressure: no more than this is unconfirmed at a time. */
const WINDOW = { messages: 2000, bytes: 4 * 2 ** 20 };
/** A broker says nothing while a large message travels. */
const SLOWEST_BYTES_PER_MS = 500;

/** Sends until each message is confirmed or refused, across lost connections. */
export class ConfirmedSending {
  readonly #connection: Reconnecting<Publisher>;
  /** The size of the largest body that this connection has taken. */
  #largestTaken = -1;

  constructor(connection: Reconnecting<Publisher>) {
    this.#connection = connection;
  }

  async send(queue: string, messages: readonly Message[]): Promise<Refusal[]> {
    const unanswered = new Map(messages.entries());
    const refusals: Refusal[] = [];
    const noteAnswer = (index: number, reason: string | undefined): void => {
      if (unanswered.delete(index) && reason !== undefined) refusals.push({ index, reason });
    };

    while (unanswered.size > 0) {
      await this.#connection.use(async (publisher) => {
        const window = this.#nextWindow(unanswered);
        const publish = async ([index, message]: [number, Message]): Promise<void> => {
          const reason = await publisher.publish(queue, message);
          if (reason === undefined) this.#largestTaken = Math.max(this.#largestTaken, message.body.length);
          publisher.lifeline.noteProgress();
          noteAnswer(index, reason);
        };
        const largest = Math.max(...window.map(([, { body }]) => body.length));
        const extraMs = Math.max(0, largest - WINDOW.bytes) / SLOWEST_BYTES_PER_MS;
        try {
          // One failure does not end the wait, or those confirmed after it would be sent twice.
          const results = await publisher.lifeline.wait(() => Promise.allSettled(window.map(publish)), extraMs);
          for (const result of results) if (result.status === 'rejected') throw result.reason;
        } catch (error) {
          const [only, second] = window;
          if (error instanceof HungUpOnSize && only && !second) return noteAnswer(only[0], error.message);
          this.#largestTaken = -1;
          throw error;
        }
      });
    }
    return refusals.sort((a, b) => a.index - b.index);
  }

  #nextWindow(unanswered: ReadonlyMap<number, Message>): [number, Message][] {
    const window: [number, Message][] = [];
    let bytes = 0;
    for (const entry of unanswered) {
      const size = entry[1].body.length;
      if (size > this.#largestTaken) return window.length > 0 ? window : [entry];
      bytes += size;
      if (window.push(entry) >= WINDOW.messages || bytes >= WINDOW.bytes) break;
    }
    return window;
  }
}
