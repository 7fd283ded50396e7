import { randomUUID } from 'node:crypto';
import { UsageError } from '@accession/config';
import type { Opening } from '@accession/service';
import type { Channel } from 'amqplib';
import { ConfirmedSending, type Publisher } from '../broker/confirmed-sending.ts';
import { Reconnecting, retryWhileBrokerIsAway } from '../broker/reconnecting.ts';
import { type BatchSize, type Consumer, type Message, type Queue, QueueBusy, type Refusal } from '../queue.ts';
import { type AmqpAddress, readAmqpAddress } from './address.ts';
import { type AmqpConnection, connectAmqp, REPLY, replyCode, VirtualHostClosed } from './amqp-connection.ts';
import { openPublisher } from './amqp-publisher.ts';
import { RabbitMqConsumer } from './rabbitmq-consumer.ts';

export interface RabbitMqSettings {
  readonly url: string;
  readonly leaseSeconds?: number;
  /** The folder for large messages that arrive ahead of their turn. */
  readonly scratch: string;
}

// RabbitMQ drops a connection after three silent heartbeats at most, which is then half a lease.
const HEARTBEATS_IN_A_LEASE = 6;

// A broker may default to quorum queues, which drop a message that has been given out twenty times.
const CLASSIC = { arguments: { 'x-queue-type': 'classic' } };

/** Sending has a connection to itself, because a broker that is short of memory stops reading from those that send. */
export class RabbitMqQueue implements Queue {
  readonly isOpenToOthers = true;
  readonly #settings: RabbitMqSettings;
  readonly #address: AmqpAddress;
  readonly #opening: Opening;
  readonly #asking: Reconnecting<AmqpConnection>;
  readonly #publishing: Reconnecting<Publisher>;
  readonly #sending: ConfirmedSending;
  readonly #consumers = new Map<AmqpConnection, Consumer>();
  #hasConnected = false;

  static async open(settings: RabbitMqSettings, opening: Opening): Promise<RabbitMqQueue> {
    const queue = new RabbitMqQueue(settings, opening);
    await queue.#asking.use(async () => {});
    return queue;
  }

  private constructor(settings: RabbitMqSettings, opening: Opening) {
    this.#settings = settings;
    this.#address = readAmqpAddress(settings.url);
    this.#opening = opening;
    this.#asking = new Reconnecting(() => this.#connect(), opening);
    this.#publishing = new Reconnecting(() => this.#connect().then(openPublisher), opening);
    this.#sending = new ConfirmedSending(this.#publishing);
  }

  /** Asks about no queue, since RabbitMQ logs an error for each question about one that is not there. */
  async ping(): Promise<void> {
    await this.#ask(async () => {});
  }

  async declare(queue: string, { isOurs } = { isOurs: false }): Promise<void> {
    // Declaring a queue that someone has made with arguments would fail.
    if (await this.#look(queue)) return;
    await this.#ask((channel) => channel.assertQueue(queue, { durable: true, ...(isOurs && CLASSIC) }));
    // For a moment, a RabbitMQ 3 that is killed can still forget a new queue, with messages that it has confirmed.
    // Its next durable change puts the queue on disk for good. An exclusive queue is one that no crash leaves behind.
    const marker = `${queue.slice(0, 50)}.${randomUUID()}`;
    await this.#ask(async (channel) => {
      await channel.assertQueue(marker, { durable: true, exclusive: true, ...CLASSIC });
      await channel.deleteQueue(marker);
    }, REPLY.accessRefused);
  }

  send(queue: string, messages: readonly Message[]): Promise<Refusal[]> {
    return this.#sending.send(queue, messages);
  }

  async depth(queue: string): Promise<number | undefined> {
    return (await this.#look(queue))?.messageCount;
  }

  async remove(queue: string): Promise<void> {
    await this.#ask((channel) => channel.deleteQueue(queue));
  }

  async removeIfEmpty(queue: string): Promise<boolean> {
    const found = await this.#look(queue);
    if (!found) return true;
    // To RabbitMQ, a queue is empty also when a consumer holds all its messages.
    if (found.messageCount > 0 || found.consumerCount > 0) return false;
    const conditions = { ifEmpty: true, ifUnused: true };
    try {
      return !!(await this.#ask((channel) => channel.deleteQueue(queue, conditions), REPLY.preconditionFailed));
    } catch (error) {
      if (replyCode(error) !== REPLY.notImplemented) throw error;
      // A quorum queue takes no conditions, so the look above has to do.
      await this.remove(queue);
      return true;
    }
  }

  consume(queue: string, size: BatchSize): Promise<Consumer | undefined> {
    const { leaseSeconds, scratch } = this.#settings;
    const heartbeat = leaseSeconds && Math.max(1, Math.floor(leaseSeconds / HEARTBEATS_IN_A_LEASE));
    return retryWhileBrokerIsAway(async () => {
      const found = await this.#look(queue);
      if (!found) return undefined;
      if (found.consumerCount > 0) throw new QueueBusy(`the queue ${queue} has another consumer`);
      const connection = await this.#connect(heartbeat);
      const consumer = await RabbitMqConsumer.open(connection, queue, size, scratch);
      this.#consumers.set(connection, consumer);
      connection.lifeline.signal.addEventListener('abort', () => this.#consumers.delete(connection));
      return consumer;
    }, this.#opening);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#consumers.values(), this.#publishing, this.#asking].map((open) => open.close()));
  }

  #look(queue: string): Promise<{ messageCount: number; consumerCount: number } | undefined> {
    return this.#ask((channel) => channel.checkQueue(queue), REPLY.notFound);
  }

  /** Gives `undefined` for the expected refusal. A refusal closes its channel, so each question has its own. */
  #ask<T>(question: (channel: Channel) => Promise<T>, expectedRefusal?: number): Promise<T | undefined> {
    return this.#asking.use(({ lifeline, model }) =>
      lifeline.wait(async () => {
        const channel = (await model.createChannel()).on('error', () => {});
        try {
          const answer = await question(channel);
          await channel.close();
          return answer;
        } catch (error) {
          // A durable queue is "not found" also while the node that holds it is down.
          if (/is down or inaccessible|due to timeout|has crashed|is stopped/.test((error as Error).message)) {
            lifeline.cut(`cannot get at a queue: ${(error as Error).message}`);
          } else if (expectedRefusal && replyCode(error) === expectedRefusal) return undefined;
          throw error;
        }
      }),
    );
  }

  async #connect(heartbeat = this.#address.heartbeat): Promise<AmqpConnection> {
    try {
      const connection = await connectAmqp({ ...this.#address, heartbeat }, this.#opening);
      this.#hasConnected = true;
      return connection;
    } catch (error) {
      throw error instanceof VirtualHostClosed && !this.#hasConnected ? new UsageError(error.message) : error;
    }
  }
}
