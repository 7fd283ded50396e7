import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { type ActiveMqAddress, javaArguments } from './activemq.ts';

export interface JmsMessage {
  /** Its JMSCorrelationID. */
  readonly id: string;
  readonly kind: 'TextMessage' | 'BytesMessage';
  readonly persistent: boolean;
  readonly headers: Readonly<Record<string, unknown>>;
  /** What `getLongProperty` makes of the properties whose names end in `.date`. */
  readonly longs: Readonly<Record<string, number>>;
  readonly body: Buffer;
}

export interface JmsConsumer {
  /** Takes all that the queue holds. One call at a time. */
  drain(server: ActiveMqAddress, queue: string): Promise<JmsMessage[]>;
  stop(): void;
}

/** A consumer in Java, which shows what ActiveMQ's own client makes of our messages. It ends with its input. */
export function startJmsConsumer(): JmsConsumer {
  const java = spawn('java', javaArguments('ReadQueue.java'));
  const lines = createInterface(java.stdout)[Symbol.asyncIterator]();
  let errors = '';
  java.stderr.on('data', (data) => {
    errors += data;
  });
  return {
    async drain(server: ActiveMqAddress, queue: string): Promise<JmsMessage[]> {
      java.stdin.write(`${server.openWireUrl} ${queue}\n`);
      const { value, done } = await lines.next();
      if (done) throw new Error(`the JMS consumer ended: ${errors}`);
      const messages: (Omit<JmsMessage, 'body'> & { body: string })[] = JSON.parse(value);
      return messages.map((message) => ({ ...message, body: Buffer.from(message.body, 'base64') }));
    },
    stop: () => void java.kill('SIGKILL'),
  };
}
