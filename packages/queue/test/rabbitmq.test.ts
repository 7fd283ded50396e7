import { fileURLToPath } from 'node:url';
import { readSettings, UsageError } from '@accession/config';
import {
  eventually,
  freePort,
  hasServer,
  runScript,
  type Server,
  sharedServer,
  startProxy,
  startServer,
  temporaryFolder,
} from '@accession/testing';
import { connect } from 'amqplib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ConnectionLost, openQueue, QueueBusy, queueSettings } from '../src/index.ts';
import { queueContract } from './contract.ts';
import { BATCH, drain, numbered, numbersOf, opening, range } from './messages.ts';

async function open(url, changes = {}, settings = {}) {
  const queue = await openQueue({ ACCESSION_DATA: temporaryFolder(), AMQP_URL: url, ...settings }, opening(changes));
  onTestFinished(() => queue.close());
  return queue;
}

async function bareChannel(url) {
  const connection = await connect(url, { noDelay: true });
  onTestFinished(() => connection.close());
  return connection.createConfirmChannel();
}

/** A declared queue, reached both directly and through a proxy. */
async function proxied(changes = {}, settings = {}) {
  const { url, namespace: name } = await sharedServer('rabbitmq');
  const proxy = await startProxy(url);
  const direct = await open(url);
  const queue = await open(proxy.url, changes, settings);
  onTestFinished(() => proxy.close());
  await direct.declare(name);
  return { name, url, proxy, direct, queue };
}

const consumeInProcess = fileURLToPath(new URL('consume-in-process.ts', import.meta.url));
const firstOfEach = (messages) => [...new Set(numbersOf(messages))];

test.each(['http://localhost', 'amqp://user:s3cret@host:port', '{"password": "s3cret"', '{"protocol": "http"}'])(
  'AMQP_URL=%s is refused, and not shown',
  (AMQP_URL) => {
    expect(() => readSettings(queueSettings, [{ AMQP_URL }])).toThrow(/^AMQP_URL is wrong \(its value is secret\)/);
  },
);

test('a broker that is not there is named when patience ends', async () => {
  const port = await freePort();
  const error = await open(`amqp://user:s3cret@127.0.0.1:${port}`, { patienceMs: 300 }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ConnectionLost);
  expect(error.message).toMatch(`RabbitMQ at 127.0.0.1:${port} (AMQP_URL) cannot be reached`);
  expect(error.message).not.toMatch('s3cret');
});

describe.skipIf(!hasServer('rabbitmq'))('RabbitMQ', () => {
  queueContract(async () => {
    const { url, namespace } = await sharedServer('rabbitmq');
    return { name: namespace, open: () => open(url) };
  });

  test("AMQP_URL may be amqplib's connection object", async () => {
    const { url, namespace } = await sharedServer('rabbitmq');
    const address = { hostname: '127.0.0.1', port: new URL(url).port, username: 'guest', password: 'guest' };
    const AMQP_URL = JSON.stringify({ ...address, protocol: 'amqp', frameMax: 0, heartbeat: 0, vhost: '/' });
    const queue = await open(readSettings(queueSettings, [{ AMQP_URL }]).AMQP_URL);
    await queue.declare(namespace);
    expect(await queue.depth(namespace)).toBe(0);
  });

  test.each([
    [(url) => url.replace(':guest@', ':s3cret@'), /^RabbitMQ at \S+ refused the user name or password in AMQP_URL$/],
    [(url) => `${url}/library`, /has no virtual host "library"/],
  ])('a wrong login fails at once, however patient the caller (%#)', async (change, message) => {
    const { url } = await sharedServer('rabbitmq');
    const error = await open(change(url), { patienceMs: Number.POSITIVE_INFINITY }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(message);
  });

  test('another consumer finds a durable queue with no arguments, and persistent messages', async () => {
    const { url, namespace: name } = await sharedServer('rabbitmq');
    const queue = await open(url);
    await queue.declare(name);
    await queue.send(name, [{ id: 'a', headers: { correlationId: 'job-1' }, body: Buffer.from('{}') }]);

    const channel = await bareChannel(url);
    await channel.assertQueue(name, { durable: true });
    expect(await channel.get(name)).toMatchObject({
      fields: { exchange: '', routingKey: name },
      properties: { deliveryMode: 2, messageId: 'a', correlationId: 'job-1', headers: { correlationId: 'job-1' } },
    });
  });

  test('a queue that only we use is declared classic, whatever the broker prefers', async () => {
    const { url, namespace } = await sharedServer('rabbitmq');
    await (await open(url)).declare(`${namespace}.ours`, { isOurs: true });
    const channel = (await bareChannel(url)).on('error', () => {});
    const asQuorum = channel.assertQueue(`${namespace}.ours`, {
      durable: true,
      arguments: { 'x-queue-type': 'quorum' },
    });
    await expect(asQuorum).rejects.toThrow(/current is .*'classic'/);
  });

  test("another producer's messages are read as they are", async () => {
    const { url, namespace: name } = await sharedServer('rabbitmq');
    const headers = {
      cataloger: { id: 'CAT1' },
      operationSettings: { prio: true, fixType: null },
      recordMetadata: { blobSequence: 1, title: 'Kanteletar', sourceIds: ['1'], standardIdentifiers: [] },
    };
    const channel = await bareChannel(url);
    await channel.assertQueue(name, { durable: true });
    channel.sendToQueue(name, Buffer.from('{"data":{}}'), { headers, correlationId: 'job-1', persistent: true });
    channel.sendToQueue(name, Buffer.alloc(0));
    await channel.waitForConfirms();
    expect(await drain(await open(url), name)).toEqual([
      { headers, body: Buffer.from('{"data":{}}'), redelivered: false },
      { headers: {}, body: Buffer.alloc(0), redelivered: false },
    ]);
  });

  test('a quorum queue that someone else made is filled, emptied and removed', async () => {
    const { url, namespace: name } = await sharedServer('rabbitmq');
    await (await bareChannel(url)).assertQueue(name, { arguments: { 'x-queue-type': 'quorum' } });
    const queue = await open(url);
    await queue.declare(name);
    await queue.send(name, numbered(250));
    const taken = [];
    await eventually(async () => taken.push(...(await drain(queue, name))) === 250);
    expect(numbersOf(taken)).toEqual(range(250));
    await eventually(() => queue.removeIfEmpty(name));
    expect(await queue.depth(name)).toBeUndefined();
  });

  test('headers too large for AMQP cost one message, and an id of any length is sent', async () => {
    const { queue, name } = await proxied();
    const [first, second] = numbered(2);
    const long = { ...first, id: 'long/'.repeat(100) };
    const refusals = await queue.send(name, [long, { ...second, headers: { note: 'x'.repeat(200_000) } }, long]);
    expect(refusals).toEqual([{ index: 1, reason: expect.stringContaining('headers do not fit') }]);
    const ids = (await drain(queue, name)).map((message) => message.id);
    expect(ids).toEqual([expect.any(String), ids[0]]);
  });

  test('a full queue is waited for', async () => {
    const { url, namespace: name } = await sharedServer('rabbitmq');
    await (await bareChannel(url)).assertQueue(name, { maxLength: 5, overflow: 'reject-publish' });
    const queue = await open(url);
    const sent = queue.send(name, numbered(8));
    await eventually(async () => (await queue.depth(name)) === 5);
    const taken = await drain(queue, name);
    expect(await sent).toEqual([]);
    taken.push(...(await drain(queue, name)));
    expect(numbersOf(taken).sort()).toEqual(range(8));
  });

  test('a queue has one consumer at a time', async () => {
    const { queue, direct, name } = await proxied();
    const [first, second] = await Promise.allSettled([queue.consume(name, BATCH), direct.consume(name, BATCH)]);
    expect(first.reason ?? second.reason).toBeInstanceOf(QueueBusy);
    await expect(direct.consume(name, BATCH)).rejects.toThrow(QueueBusy);
    await (first.value ?? second.value).close();
    expect(await drain(direct, name)).toEqual([]);
  });

  test('the next batch arrives while this one is loaded, and no more', async () => {
    const { queue, direct, name, url } = await proxied();
    await direct.send(name, numbered(500));
    const consumer = await queue.consume(name, BATCH);
    // The depth could pass through the right number on its way down. So another client takes all that the broker has
    // kept back, one at a time, and then returns it. A consumer that was still being sent more would leave gaps.
    const expectKeptBack = async (first) => {
      await eventually(async () => (await direct.depth(name)) <= 500 - first);
      const channel = await bareChannel(url);
      const kept = [];
      for (let got = await channel.get(name); got; got = await channel.get(name)) {
        kept.push(Number(got.properties.messageId));
      }
      await channel.close();
      expect(kept).toEqual(range(500 - first, first));
      await eventually(async () => (await direct.depth(name)) === kept.length);
    };
    await consumer.take();
    await expectKeptBack(200);
    await consumer.acknowledge();
    await expectKeptBack(300);
  });

  test('large messages that arrive ahead of their turn do not fill the memory', async () => {
    const { url, namespace: name } = await sharedServer('rabbitmq');
    const queue = await open(url);
    await queue.declare(name);
    for (const from of range(50)) await queue.send(name, numbered(1, { from, bytes: 4 * 2 ** 20 }));

    const options = { env: { NODE_OPTIONS: '--expose-gc' } };
    const { stdout, stderr } = await runScript(consumeInProcess, ['weigh', url, name, temporaryFolder()], options);
    expect(stderr).toBe('');
    const { heldMiB, intact } = JSON.parse(stdout);
    expect(intact).toEqual(range(50));
    expect(heldMiB).toBeLessThan(100);
  });

  test("a frozen consumer's messages are taken back", async () => {
    const { url, namespace: name } = await sharedServer('rabbitmq');
    const queue = await open(url);
    await queue.declare(name);
    await queue.send(name, numbered(5));
    const holder = runScript(consumeInProcess, ['hold', url, name, temporaryFolder()]);
    await eventually(() => holder.stdout() === 'taken\n');
    holder.signal('SIGSTOP');

    // The broker's own heartbeat would take two minutes.
    expect(numbersOf(await eventually(() => drain(queue, name), 30_000))).toEqual(range(5));
    holder.signal('SIGCONT');
    expect((await holder).stdout).toBe('taken\nConnectionLost\n');
  });

  test('a consumer whose connection breaks says so, and hands out nothing that it had fetched', async () => {
    const { queue, direct, proxy, name } = await proxied();
    await direct.send(name, numbered(250));
    const consumer = await queue.consume(name, BATCH);
    await consumer.take();
    proxy.cut();
    await eventually(async () => (await queue.depth(name)) === 250);
    await expect(consumer.acknowledge()).rejects.toThrow(ConnectionLost);
    await expect(consumer.take()).rejects.toThrow(ConnectionLost);
    await consumer.close();
    expect(numbersOf(await drain(queue, name))).toEqual(range(250));
  });

  test('a consumer whose queue is deleted is told to consume again', async () => {
    const { queue, direct, name } = await proxied();
    const consumer = await queue.consume(name, BATCH);
    await direct.remove(name);
    await expect(consumer.take()).rejects.toThrow(ConnectionLost);
    await consumer.close();
    expect(await queue.consume(name, BATCH)).toBeUndefined();
  });

  test('messages whose confirmations are lost are sent again', async () => {
    const { queue, direct, proxy, name } = await proxied();
    await queue.send(name, numbered(1));
    proxy.stall('replies');
    const sent = queue.send(name, numbered(99, { from: 1 }));
    await eventually(async () => (await direct.depth(name)) === 100);
    proxy.cut();
    proxy.resume();
    expect(await sent).toEqual([]);
    expect(numbersOf(await drain(direct, name))).toEqual([...range(100), ...range(99, 1)]);
  });

  test('every wait on a silent broker has a deadline, and work goes on when it answers again', async () => {
    const { queue, proxy, name } = await proxied({ patienceMs: 0 });
    await queue.send(name, numbered(1));
    const consumer = await queue.consume(name, BATCH);
    await consumer.take();
    proxy.stall();
    const waits = [
      queue.send(name, numbered(1)),
      queue.depth(name),
      consumer.take(),
      open(proxy.url, { patienceMs: 0 }),
    ];
    for (const { reason } of await Promise.allSettled(waits)) {
      expect(reason).toBeInstanceOf(ConnectionLost);
      expect(reason.message).toMatch('gave no answer in 3 s');
    }
    proxy.resume();
    expect(await queue.send(name, numbered(1))).toEqual([]);
  });

  test('a stop signal ends the wait for a broker, but not the work with one that answers', async () => {
    const stop = new AbortController();
    const { queue, proxy, name } = await proxied({ patienceMs: Number.POSITIVE_INFINITY, signal: stop.signal });
    proxy.refuse();
    const waiting = queue.depth(name);
    stop.abort();
    await expect(waiting).rejects.toThrow(ConnectionLost);
    proxy.resume();
    expect(await queue.depth(name)).toBe(0);
  });

  describe('with tight limits', () => {
    let server: Server<'rabbitmq'>;
    beforeAll(async () => {
      const config = { max_message_size: 10_000, consumer_timeout: 2000 };
      server = await startServer('rabbitmq', { config });
    });
    afterAll(() => server?.stop());

    test('a message over the size limit is refused, and its neighbours arrive once', async () => {
      const queue = await open(server.url);
      await queue.declare('sizes');
      const messages = range(60).flatMap((from) => numbered(1, { from, bytes: from % 25 === 20 ? 10_001 : 9000 }));
      const reason = expect.stringContaining('takes messages of up to 10000 bytes, and this has 10001');
      expect(await queue.send('sizes', messages)).toEqual([20, 45].map((index) => ({ index, reason })));
      expect(numbersOf(await drain(queue, 'sizes'))).toEqual(range(60).filter((n) => n % 25 !== 20));
    });

    test('after the acknowledgement timeout, the messages are consumed again', async () => {
      const queue = await open(server.url);
      await queue.declare('slow');
      await queue.send('slow', numbered(3));
      const consumer = await queue.consume('slow', BATCH);
      await consumer.take();
      await eventually(() => expect(consumer.take()).rejects.toThrow(ConnectionLost));
      await consumer.close();
      expect(numbersOf(await eventually(() => drain(queue, 'slow')))).toEqual(range(3));
    });

    test('a killed broker is waited for, and has kept all that it confirmed', async () => {
      const queue = await open(server.url);
      await queue.declare('kept');
      await queue.send('kept', numbered(500));
      const sent = queue.send('kept', numbered(5000, { from: 500 }));
      await eventually(async () => (await queue.depth('kept')) > 500);
      await server.restart();
      expect(await sent).toEqual([]);
      expect(firstOfEach(await drain(queue, 'kept'))).toEqual(range(5500));
    });
  });

  test('a broker that blocks and never confirms is named with its reason, and still answers questions', async () => {
    const server = await startServer('rabbitmq', { config: { 'disk_free_limit.absolute': '1000000GB' } });
    onTestFinished(() => server.stop());
    const queue = await open(server.url, { patienceMs: 0 });
    await queue.declare('blocked');
    await expect(queue.send('blocked', numbered(3))).rejects.toThrow('it takes no messages, being low on disk');
    expect(await queue.depth('blocked')).toBe(0);
  });
});
