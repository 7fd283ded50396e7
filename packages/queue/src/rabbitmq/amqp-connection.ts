import { UsageError } from '@accession/config';
import { messageOf, type Opening } from '@accession/service';
import { type ChannelModel, connect } from 'amqplib';
import { Lifeline } from '../broker/lifeline.ts';
import type { Connection } from '../broker/reconnecting.ts';
import { ConnectionLost } from '../queue.ts';
import type { AmqpAddress } from './address.ts';

/** AMQP's reply codes. */
export const REPLY = { accessRefused: 403, notFound: 404, preconditionFailed: 406, notImplemented: 540 } as const;

export function replyCode(error: unknown): unknown {
  const { code, cause } = error as NodeJS.ErrnoException;
  return code ?? (cause && replyCode(cause));
}

// Headers must fit one frame, and older settings name sizes that RabbitMQ 4 refuses.
const FRAME_MAX = 131_072;

export interface AmqpConnection extends Connection {
  readonly model: ChannelModel;
}

/** RabbitMQ says this of an unknown virtual host, but also while it shuts down. */
export class VirtualHostClosed extends ConnectionLost {}

export async function connectAmqp(address: AmqpAddress, opening: Opening): Promise<AmqpConnection> {
  const lifeline = new Lifeline(`RabbitMQ at ${address.hostname}:${address.port}`, opening);
  const socket = { noDelay: true, signal: lifeline.signal, clientProperties: { connection_name: 'accession' } };
  const model = await lifeline
    .wait(() => connect({ ...address, frameMax: FRAME_MAX }, socket))
    .catch((error) => Promise.reject(explain(error, lifeline.broker, address)));

  const lose = (error?: Error): void => {
    if (error && replyCode(error) === REPLY.notImplemented) lifeline.cut(error);
    else lifeline.cut(`is gone: ${error?.message ?? 'the connection was closed'}`);
  };
  model.on('error', lose).on('close', lose);
  model.on('blocked', (reason: string) => {
    lifeline.blockedBy = reason;
    opening.log.warn(`${lifeline.broker} takes no messages for now, being ${reason}`);
  });
  model.on('unblocked', () => {
    lifeline.blockedBy = undefined;
  });
  return { lifeline, model, close: () => lifeline.wait(() => model.close()).then(() => lose(), lose) };
}

function explain(error: unknown, broker: string, { vhost }: AmqpAddress): Error {
  const reason = messageOf(error);
  if (error instanceof ConnectionLost) return error;
  if (reason.includes('ACCESS-REFUSED')) {
    return new UsageError(`${broker} refused the user name or password in AMQP_URL`);
  }
  if (reason.startsWith('Expected ConnectionOpenOk')) {
    return new VirtualHostClosed(`${broker} has no virtual host "${vhost || '/'}" that the user in AMQP_URL may use`);
  }
  return new ConnectionLost(`${broker} (AMQP_URL) cannot be reached: ${reason}`);
}
