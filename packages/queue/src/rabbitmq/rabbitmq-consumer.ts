/*
 * RabbitMQ pushes messages, but the importer asks for batches. So messages gather in `Prefetched`, two batches at most,
 * and `take` waits until a batch is full. The last batch of a queue never fills, so meanwhile `take` asks the broker how
 * many messages are left, and returns when there are none.
 *
 * The broker stops sending at two unacknowledged batches. If the caller takes more than that without acknowledging, the
 * consumer subscribes again, because the limit applies to each subscription.
 */
import { setImmediate } from 'node:timers/promises';
import type { Channel, ConsumeMessage } from 'amqplib';
import { type BatchSize, ConnectionLost, type Consumer, QueueBusy, type TakenMessage } from '../queue.ts';
import { type AmqpConnection, REPLY, replyCode } from './amqp-connection.ts';
import { Prefetched } from './prefetched.ts';

const LARGEST_PREFETCH = 65_535;

/**
 * It has a connection to itself, so that nothing else waits behind its messages. RabbitMQ numbers the messages on a
 * channel from 1, so each count below is also the tag of the last such message.
 */
export class RabbitMqConsumer implements Consumer {
  readonly #connection: AmqpConnection;
  readonly #channel: Channel;
  readonly #queue: string;
  readonly #prefetched: Prefetched;
  /** The batch that is being loaded, and the next. */
  readonly #prefetch: number;
  #subscription = { tag: '', after: 0 };
  #arrived = 0;
  #taken = 0;
  #acknowledged = 0;
  #onBatch: (() => void) | undefined;

  /** Takes over the connection. */
  static async open(
    connection: AmqpConnection,
    queue: string,
    size: BatchSize,
    scratch: string,
  ): Promise<RabbitMqConsumer> {
    const { lifeline, model } = connection;
    try {
      const channel = await lifeline.wait(() => model.createChannel());
      const consumer = new RabbitMqConsumer(connection, channel, queue, size, scratch);
      await lifeline.wait(async () => {
        await channel.prefetch(consumer.#prefetch);
        await consumer.#subscribe();
      });
      return consumer;
    } catch (error) {
      await connection.close();
      if (replyCode(error) !== REPLY.accessRefused) throw error;
      const reason = (error as Error).message;
      throw reason.includes('exclusive') ? new QueueBusy(`the queue ${queue} has another consumer`) : new Error(reason);
    }
  }

  private constructor(connection: AmqpConnection, channel: Channel, queue: string, size: BatchSize, scratch: string) {
    this.#connection = connection;
    this.#channel = channel;
    this.#queue = queue;
    this.#prefetched = new Prefetched(size, scratch);
    this.#prefetch = Math.min(2 * size.messages, LARGEST_PREFETCH);
    const { lifeline } = connection;
    channel.on('error', (cause) => lifeline.cut(new ConnectionLost(`${lifeline.broker}: ${cause.message}`, { cause })));
  }

  async take(): Promise<TakenMessage[]> {
    await this.#connection.lifeline.wait(async () => {
      if (this.#prefetched.holdsBatch) return;
      const filled = new Promise<void>((resolve) => {
        this.#onBatch = resolve;
      });
      await Promise.race([filled, this.#untilQueueIsEmpty(this.#onBatch)]);
      this.#onBatch = undefined;
    });
    // If a body could not be parked, the counts no longer match the tags.
    this.#connection.lifeline.signal.throwIfAborted();
    const batch = this.#prefetched.takeBatch();
    this.#taken += batch.length;
    return batch;
  }

  async acknowledge(): Promise<void> {
    this.#connection.lifeline.signal.throwIfAborted();
    if (this.#acknowledged === this.#taken) return;
    this.#channel.ack({ fields: { deliveryTag: this.#taken } } as ConsumeMessage, true);
    this.#acknowledged = this.#taken;
    // The caller's next step may hold the event loop, and amqplib writes only when that turns.
    await setImmediate();
  }

  async close(): Promise<void> {
    // Closing the connection alone could overtake the last acknowledgement.
    await this.#connection.lifeline.wait(() => this.#channel.close()).catch(() => {});
    await this.#connection.close();
    await this.#prefetched.close();
  }

  /** Resolves when all that the queue holds has arrived, or when the `take` that asked has its batch. */
  async #untilQueueIsEmpty(asker: unknown): Promise<void> {
    // The answer "empty" can overtake the last messages, but a second answer cannot.
    for (let emptyAnswers = 0; emptyAnswers < 2 && this.#onBatch === asker; ) {
      const { messageCount } = await this.#channel.checkQueue(this.#queue);
      emptyAnswers = messageCount === 0 ? emptyAnswers + 1 : 0;
      if (messageCount > 0 && this.#isStarved()) await this.#resubscribe();
    }
  }

  /** The caller takes without acknowledging, and the broker will send no more to this subscription. */
  #isStarved(): boolean {
    const unacknowledged = this.#arrived - Math.max(this.#acknowledged, this.#subscription.after);
    return this.#onBatch !== undefined && !this.#prefetched.holdsBatch && unacknowledged >= this.#prefetch;
  }

  async #resubscribe(): Promise<void> {
    const { tag } = this.#subscription;
    this.#subscription = { tag, after: this.#arrived };
    await this.#channel.cancel(tag);
    await this.#subscribe();
  }

  async #subscribe(): Promise<void> {
    const after = this.#arrived;
    const { consumerTag } = await this.#channel.consume(this.#queue, (sent) => this.#receive(sent), {
      exclusive: true,
    });
    this.#subscription = { tag: consumerTag, after };
  }

  #receive(sent: ConsumeMessage | null): void {
    const { lifeline } = this.#connection;
    if (sent === null) {
      lifeline.cut(`ended the consumer of ${this.#queue}, which may have been deleted`);
      return;
    }
    const { messageId: id, headers = {} } = sent.properties;
    this.#prefetched
      .add({ ...(id !== undefined && { id }), headers, body: sent.content, redelivered: sent.fields.redelivered })
      .catch((error) => lifeline.cut(error));
    this.#arrived += 1;
    lifeline.noteProgress();
    if (this.#prefetched.holdsBatch) this.#onBatch?.();
  }
}
