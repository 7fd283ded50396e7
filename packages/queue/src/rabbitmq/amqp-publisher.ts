import { createHash } from 'node:crypto';
import { messageOf } from '@accession/service';
import type { Options } from 'amqplib';
import { HungUpOnSize, type Publisher } from '../broker/confirmed-sending.ts';
import { ConnectionLost, type Message } from '../queue.ts';
import { type AmqpConnection, REPLY, replyCode } from './amqp-connection.ts';

const LONGEST_PROPERTY = 255;

export async function openPublisher({ lifeline, model, close }: AmqpConnection): Promise<Publisher> {
  const { broker } = lifeline;
  const channel = await lifeline.wait(() => model.createConfirmChannel());

  // RabbitMQ confirms a message that reached no queue, but it returns the message first.
  channel.on('return', ({ fields }) => lifeline.cut(new Error(`the queue ${fields.routingKey} does not exist`)));
  channel.on('error', (error: Error) => {
    const [, size, limit] = /message size (\d+) is larger than \D*(\d+)/.exec(error.message) ?? [];
    if (size) lifeline.cut(new HungUpOnSize(`${broker} takes messages of up to ${limit} bytes, and this has ${size}`));
    else if (replyCode(error) === REPLY.accessRefused) lifeline.cut(new Error(`${broker}: ${error.message}`));
    else lifeline.cut(`is gone: ${error.message}`);
  });

  const publish = (queue: string, message: Message): Promise<string | undefined> =>
    new Promise((resolve, reject) => {
      const confirmed = (error: Error | null): void => {
        if (lifeline.signal.aborted) reject(lifeline.signal.reason);
        else if (error) reject(new ConnectionLost(`${broker} did not store a message: ${queue} may be full`));
        else resolve(undefined);
      };
      const { buffer, byteOffset, length } = message.body;
      try {
        channel.sendToQueue(queue, Buffer.from(buffer, byteOffset, length), propertiesOf(message), confirmed);
      } catch (error) {
        if (lifeline.signal.aborted) throw error;
        resolve(`its headers do not fit an AMQP message: ${messageOf(error)}`);
      }
    });
  return { lifeline, close, publish };
}

function propertiesOf({ id, headers }: Message): Options.Publish {
  const { correlationId } = headers;
  return {
    persistent: true,
    mandatory: true,
    headers,
    messageId: id === undefined ? undefined : shortEnough(id),
    correlationId: typeof correlationId === 'string' ? shortEnough(correlationId) : undefined,
  };
}

/** An id only has to be the same each time, so a hash can stand for one that is too long. */
function shortEnough(id: string): string {
  return Buffer.byteLength(id) <= LONGEST_PROPERTY ? id : createHash('sha256').update(id).digest('hex');
}
