import { archiveSettings } from '@accession/archives';
import { integer, type Settings, setting, text } from '@accession/config';
import { activeMqUrl } from '@accession/queue';
import { queueingSettings } from '../queueing/index.ts';

export const DEFAULT_BROKER_URL = 'tcp://localhost:61616';

/** The aliases are the names that RMap's extractor has for them. */
export const rawSettings = {
  ...archiveSettings,
  // The broker decides. This is about the most that any takes, and that fits a string.
  MAX_RECORD_BYTES: { ...queueingSettings.MAX_RECORD_BYTES, default: '500 MiB' },
  CONTENT_TYPE: setting(text, {
    about: "In raw mode, each message's `Content-Type`.",
    default: 'application/xml',
    aliases: ['content.type'],
  }),
  GREP: setting(text, {
    about: 'In raw mode, only entries whose text holds this, in any letter case, are sent.',
    example: 'dissertation',
    aliases: ['grep'],
  }),
  JMS_BROKERURL: setting(activeMqUrl, {
    about: `The ActiveMQ that raw mode sends to. By default it sends to \`AMQP_URL\` if that is set, or else to ${DEFAULT_BROKER_URL}.`,
    example: 'stomp://localhost:61613',
    aliases: ['jms.brokerUrl', 'JMS_BROKER_URL'],
  }),
  JMS_USERNAME: setting(text, { about: 'The user name for ActiveMQ.', example: 'loader', aliases: ['jms.username'] }),
  JMS_PASSWORD: setting(text, {
    about: 'The password for ActiveMQ.',
    example: 'secret',
    aliases: ['jms.password'],
    secret: true,
  }),
  JMS_QUEUE_DEST: setting(text, {
    about: 'The queue that raw mode sends to, on either broker.',
    default: 'rmap.harvest.xml.zip',
    aliases: ['jms.queue.dest'],
  }),
  JMS_MAXCONNECTIONS: setting(integer(1), {
    about: 'The most connections to ActiveMQ that are open at once.',
    default: '10',
    aliases: ['jms.maxConnections', 'JMS_MAX_CONNECTIONS'],
  }),
};

export type RawSettings = Settings<typeof rawSettings>;
