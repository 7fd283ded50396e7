import { unescape as percentDecode } from 'node:querystring';
import { parsed, type Value } from '@accession/config';

/** amqplib's connection object. */
export interface AmqpAddress {
  readonly protocol: string;
  readonly hostname: string;
  readonly port: number;
  readonly username?: string;
  readonly password?: string;
  /** Percent-encoded, as in a URL. */
  readonly vhost?: string;
  readonly heartbeat?: number;
}

const PORTS = new Map([
  ['amqp', 5672],
  ['amqps', 5671],
]);

/** The value stays text, so that an app can put a default in its place. */
export const amqpUrl: Value<string> = parsed(
  "a URL that begins with amqp:// or amqps://, or amqplib's connection object as JSON",
  (text) => readAmqpAddress(text) && text,
);

export function readAmqpAddress(text: string): AmqpAddress {
  const given: Partial<AmqpAddress> = text.trimStart().startsWith('{') ? JSON.parse(text) : fromUrl(new URL(text));
  const { protocol = 'amqp', hostname = 'localhost' } = given;
  const port = Number(given.port || PORTS.get(protocol));
  if (!PORTS.has(protocol) || !hostname || !(port > 0 && port < 2 ** 16)) throw new Error('not an AMQP address');
  return { ...given, protocol, hostname, port };
}

function fromUrl(url: URL): Partial<AmqpAddress> {
  const heartbeat = url.searchParams.get('heartbeat');
  return {
    protocol: url.protocol.slice(0, -1),
    hostname: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port),
    vhost: url.pathname.slice(1),
    ...((url.username || url.password) && {
      username: percentDecode(url.username),
      password: percentDecode(url.password),
    }),
    ...(heartbeat && { heartbeat: Number(heartbeat) }),
  };
}
