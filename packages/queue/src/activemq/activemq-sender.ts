import { UsageError } from '@accession/config';
import type { Opening } from '@accession/service';
import { ConfirmedSending } from '../broker/confirmed-sending.ts';
import { Reconnecting } from '../broker/reconnecting.ts';
import { ConnectionLost, type Message, type Refusal, type Sender } from '../queue.ts';
import { activeMqUrl, readStompAddresses } from './address.ts';
import { type Login, StompConnection } from './stomp-connection.ts';

export interface ActiveMqSettings extends Login {
  readonly url: string;
  /** Calls of `send` that overlap each get a connection, up to this many. Their messages may then interleave. */
  readonly maxConnections: number;
}

interface Lane {
  readonly connection: Reconnecting<StompConnection>;
  readonly sending: ConfirmedSending;
  senders: number;
}

export class ActiveMqSender implements Sender {
  readonly #settings: ActiveMqSettings;
  readonly #opening: Opening;
  readonly #lanes: Lane[] = [];

  static async open(settings: ActiveMqSettings, opening: Opening): Promise<ActiveMqSender> {
    if (!activeMqUrl.parse(settings.url))
      throw new UsageError(`jms.brokerUrl is wrong: expected ${activeMqUrl.expected}`);
    const sender = new ActiveMqSender(settings, opening);
    await sender.#quietestLane().connection.use(async () => {});
    return sender;
  }

  private constructor(settings: ActiveMqSettings, opening: Opening) {
    this.#settings = settings;
    this.#opening = opening;
  }

  /** ActiveMQ makes a queue when its first message comes. */
  async declare(): Promise<void> {}

  async send(queue: string, messages: readonly Message[]): Promise<Refusal[]> {
    const lane = this.#quietestLane();
    lane.senders += 1;
    try {
      return await lane.sending.send(queue, messages);
    } finally {
      lane.senders -= 1;
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#lanes.map((lane) => lane.connection.close()));
  }

  #quietestLane(): Lane {
    const [quietest] = this.#lanes.toSorted((a, b) => a.senders - b.senders);
    if (quietest && (quietest.senders === 0 || this.#lanes.length >= this.#settings.maxConnections)) return quietest;
    const connection = new Reconnecting(() => this.#connect(), this.#opening);
    const lane = { connection, sending: new ConfirmedSending(connection), senders: 0 };
    this.#lanes.push(lane);
    return lane;
  }

  async #connect(): Promise<StompConnection> {
    let lost: unknown;
    for (const address of readStompAddresses(this.#settings.url)) {
      try {
        return await StompConnection.open(address, this.#settings, this.#opening);
      } catch (error) {
        if (!(error instanceof ConnectionLost)) throw error;
        lost = error;
      }
    }
    throw lost;
  }
}
