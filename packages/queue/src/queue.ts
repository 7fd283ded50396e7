export interface Message {
  /** The same each time that the same thing is sent, so a consumer can tell a repeat. */
  readonly id?: string;
  /** Values are what JSON can hold. */
  readonly headers: Readonly<Record<string, unknown>>;
  readonly body: Uint8Array;
}

export interface TakenMessage extends Message {
  /** Whether an earlier consumer may have taken it. A message that was sent twice does not say so. */
  readonly redelivered: boolean;
}

/** A message that the broker will never take, such as one over its size limit. */
export interface Refusal {
  /** Its place among the messages that were sent together. */
  readonly index: number;
  readonly reason: string;
}

export interface Sender {
  /**
   * Makes the durable queue, unless it is there. One that only we use is of a kind that never drops a message. Any other
   * gets the broker's defaults, since its other users declare it too, and must find what they expect.
   */
  declare(queue: string, options?: { readonly isOurs: boolean }): Promise<void>;
  /**
   * Sends the messages in order, and resolves once each is stored durably or refused. It throws if the queue is
   * gone or the broker stays away. A broken connection may leave some messages in the queue twice.
   */
  send(queue: string, messages: readonly Message[]): Promise<Refusal[]>;
  close(): Promise<void>;
}

export interface Queue extends Sender {
  /** Whether programs other than ours can read its messages. */
  readonly isOpenToOthers: boolean;
  /** How many messages wait, or `undefined` if there is no such queue. Those that a consumer holds may not count. */
  depth(queue: string): Promise<number | undefined>;
  /** Removes the queue, if it is there, with its messages. */
  remove(queue: string): Promise<void>;
  /**
   * Removes the queue unless that could lose a message, and tells whether it is gone. Close its consumer first:
   * a broker keeps a queue that has one.
   */
  removeIfEmpty(queue: string): Promise<boolean>;
  /**
   * Becomes the queue's only consumer; the caller holds the lease that makes it so. Gives `undefined` if there is
   * no such queue, and throws `QueueBusy` while a broker still counts an earlier consumer.
   */
  consume(queue: string, size: BatchSize): Promise<Consumer | undefined>;
}

export interface BatchSize {
  readonly messages: number;
  /** A batch ends with the message that reaches this. */
  readonly bytes: number;
}

/** After any error, close it and consume again: what was not acknowledged comes again, in order. */
export interface Consumer {
  /** The next messages. It waits for those that the queue is known to hold, but not for new ones. */
  take(): Promise<TakenMessage[]>;
  /** Removes from the queue every message taken so far. A crash soon after may still bring them again. */
  acknowledge(): Promise<void>;
  close(): Promise<void>;
}

/**
 * The connection to the broker went, or could not be made. Nothing is wrong with the job or its messages.
 * From a consumer: close it and consume again. From anything else: `Opening.patienceMs` of trying did not help.
 */
export class ConnectionLost extends Error {
  override readonly name = 'ConnectionLost';
}

export class QueueBusy extends Error {
  override readonly name = 'QueueBusy';
}
