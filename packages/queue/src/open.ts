import { join } from 'node:path';
import { type Settings, setting } from '@accession/config';
import { dataFolder, dataSettings } from '@accession/disk';
import { type Opening, watched } from '@accession/service';
import type { ActiveMqSettings } from './activemq/activemq-sender.ts';
import type { Queue, Sender } from './queue.ts';
import { amqpUrl } from './rabbitmq/address.ts';
import { SqliteQueue } from './sqlite/sqlite-queue.ts';

export type { ActiveMqSettings };

export const queueSettings = {
  ...dataSettings,
  AMQP_URL: setting(amqpUrl, {
    about: 'Keeps the queues in this RabbitMQ, and not in the data folder.',
    example: 'amqp://user:password@localhost:5672/',
    secret: true,
  }),
};

/** An app that consumes has `LEASE_SECONDS` too, which sets how soon a broker gives up on a silent consumer. */
type QueueSettings = Settings<typeof queueSettings> & { readonly LEASE_SECONDS?: number };

export async function openQueue(settings: QueueSettings, opening: Opening): Promise<Queue> {
  const { state, scratch } = dataFolder(settings.ACCESSION_DATA);
  if (settings.AMQP_URL === undefined) return SqliteQueue.open(join(state, 'queue.sqlite'));
  const broker = { url: settings.AMQP_URL, leaseSeconds: settings.LEASE_SECONDS, scratch };
  const queue = import('./rabbitmq/rabbitmq-queue.ts').then(({ RabbitMqQueue }) => RabbitMqQueue.open(broker, opening));
  return watched(opening, 'RabbitMQ', queue, (open) => open.ping());
}

export async function openActiveMq(settings: ActiveMqSettings, opening: Opening): Promise<Sender> {
  const sender = import('./activemq/activemq-sender.ts').then(({ ActiveMqSender }) =>
    ActiveMqSender.open(settings, opening),
  );
  return watched(opening, 'ActiveMQ', sender);
}
