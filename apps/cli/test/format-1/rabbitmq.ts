import { connect } from 'amqplib';

async function withChannel({ url }, work) {
  const connection = await connect(url, { noDelay: true });
  return work(await connection.createConfirmChannel()).finally(() => connection.close());
}

/** The messages that wait in these queues, which keep them. */
export function dumpRabbitMq(rabbitmq, names: string[]) {
  return withChannel(rabbitmq, async (channel) => {
    const queues = {};
    for (const name of names) {
      queues[name] = [];
      for (let message = await channel.get(name); message; message = await channel.get(name)) {
        const { fields, properties, content } = message;
        queues[name].push({ redelivered: fields.redelivered, properties, base64: content.toString('base64') });
      }
    }
    return JSON.stringify(queues, null, 1);
  });
}

export function restoreRabbitMq(rabbitmq, dump: string) {
  return withChannel(rabbitmq, async (channel) => {
    for (const [name, messages] of Object.entries(JSON.parse(dump))) {
      await channel.deleteQueue(name);
      await channel.assertQueue(name, { durable: true });
      for (const { base64, properties } of messages)
        channel.sendToQueue(name, Buffer.from(base64, 'base64'), properties);
      await channel.waitForConfirms();
      // Only the broker can mark a message as redelivered, and it does so with those that a closed channel held.
      for (const _ of messages.filter(({ redelivered }) => redelivered)) await channel.get(name);
    }
  });
}
