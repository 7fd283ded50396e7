import { randomUUID } from 'node:crypto';
import { connect } from 'amqplib';
import { type Db, type Document, MongoClient } from 'mongodb';

type Operation = 'CREATE' | 'UPDATE' | 'FIX';

export interface MelindaMessage {
  readonly headers: Readonly<Record<string, unknown>>;
  readonly body: string;
}

/** What Melinda's HTTP and validator services do before the importer, through the drivers alone. */
export interface Melinda {
  /** The importer's settings for the same servers. */
  readonly env: Readonly<Record<'MONGO_URI' | 'MONGO_DATABASE' | 'AMQP_URL', string>>;
  readonly database: Db;
  /** Sends the messages of each part, and then writes the job as ready, with `fields` on top. Gives its id. */
  submit(
    priority: 'prio' | 'bulk',
    parts: Partial<Record<Operation, Iterable<MelindaMessage>>>,
    fields?: Document,
  ): Promise<string>;
  send(queue: string, messages: Iterable<MelindaMessage>, queueArguments?: Document): Promise<number>;
  /** `undefined` if there is no such queue. */
  depth(queue: string): Promise<number | undefined>;
  job(id: string): Promise<Document | null>;
  close(): Promise<void>;
}

/** The title of the record that `recordMessage` makes for this position. */
export function titleOf(sequence: number): string {
  return `Yö ja päivä, osa ${sequence}`;
}

export function recordMessage(sequence: number, headers: Document = {}, title = titleOf(sequence)): MelindaMessage {
  const id = String(sequence).padStart(9, '0');
  const fields = [
    { tag: '001', value: id },
    { tag: '245', ind1: '0', ind2: '0', subfields: [{ code: 'a', value: title }] },
  ];
  return {
    headers: { id, cataloger: 'load01', recordMetadata: { blobSequence: sequence, title }, ...headers },
    body: JSON.stringify({ data: { leader: '00000cam a2200000 i 4500', fields } }),
  };
}

export function* recordMessages(count: number, first = 1): Iterable<MelindaMessage> {
  for (let sequence = first; sequence < first + count; sequence++) yield recordMessage(sequence);
}

export function actAsMelinda(mongo: { url: string; database: string }, rabbit: { url: string }): Melinda {
  const client = new MongoClient(mongo.url);
  const database = client.db(mongo.database);

  // A connection for each call, since tests restart the broker.
  async function withBroker<T>(work: (connection: Awaited<ReturnType<typeof connect>>) => Promise<T>): Promise<T> {
    const connection = await connect(rabbit.url, { noDelay: true });
    return work(connection).finally(() => connection.close());
  }

  const send: Melinda['send'] = (queue, messages, queueArguments) =>
    withBroker(async (connection) => {
      const channel = await connection.createConfirmChannel();
      await channel.assertQueue(queue, { durable: true, arguments: queueArguments });
      // Without a later durable change, a RabbitMQ that a test kills at once can forget the queue.
      await channel.deleteQueue((await channel.assertQueue('', { durable: true, exclusive: true })).queue);
      let count = 0;
      for (const { headers, body } of messages) {
        channel.sendToQueue(queue, Buffer.from(body), { headers, persistent: true });
        if (++count % 1000 === 0) await channel.waitForConfirms();
      }
      await channel.waitForConfirms();
      return count;
    });

  return {
    env: { MONGO_URI: mongo.url, MONGO_DATABASE: mongo.database, AMQP_URL: rabbit.url },
    database,
    send,
    async submit(priority, parts, fields = {}) {
      const correlationId: string = fields.correlationId ?? randomUUID();
      const importJobState: Record<string, string> = { CREATE: 'EMPTY', UPDATE: 'EMPTY', FIX: 'EMPTY' };
      let blobSize = 0;
      for (const [part, messages] of Object.entries(parts)) {
        blobSize += await send(`${part}.${correlationId}`, messages);
        importJobState[part] = 'IN_QUEUE';
      }
      const job = {
        correlationId,
        cataloger: 'load01',
        operation: Object.keys(parts)[0],
        operationSettings: { prio: priority === 'prio', noop: false },
        queueItemState: 'IN_QUEUE',
        importJobState,
        blobSize,
        records: [],
        errorMessage: '',
        errorStatus: '',
        creationTime: new Date(),
        modificationTime: new Date(),
        ...fields,
      };
      await database.collection(priority).insertOne(job, { ignoreUndefined: true, writeConcern: { journal: true } });
      return correlationId;
    },
    depth: (queue) =>
      withBroker(async (connection) => {
        const channel = (await connection.createChannel()).on('error', () => {});
        return (await channel.checkQueue(queue).catch(() => undefined))?.messageCount;
      }),
    job: async (correlationId) =>
      (await database.collection('prio').findOne({ correlationId })) ??
      database.collection('bulk').findOne({ correlationId }),
    close: () => client.close(),
  };
}
