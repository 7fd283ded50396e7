import { UsageError } from '@accession/config';
import {
  eventually,
  freePort,
  hasServer,
  type JmsConsumer,
  type Server,
  sharedServer,
  startJmsConsumer,
  startProxy,
  startServer,
} from '@accession/testing';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readStompAddresses } from '../src/activemq/address.ts';
import { wantsJavaText } from '../src/activemq/java-text.ts';
import { activeMqUrl, ConnectionLost, openActiveMq } from '../src/index.ts';
import { senderContract } from './contract.ts';
import { numbered, numbersOf, opening, range } from './messages.ts';

async function open(url, settings = {}, changes = {}) {
  const sender = await openActiveMq({ url, maxConnections: 10, ...settings }, opening(changes));
  onTestFinished(() => sender.close());
  return sender;
}

async function proxied() {
  const server = await sharedServer('activemq');
  const proxy = await startProxy(server.url);
  onTestFinished(() => proxy.close());
  return { server, proxy, name: server.namespace };
}

const FOREVER = { patienceMs: Number.POSITIVE_INFINITY };

test.each([
  ['tcp://mq.example.org:61616', 'mq.example.org 61613'],
  ['tcp://mq.example.org:61616?jms.useAsyncSend=true', 'mq.example.org 61613'],
  ['tcp://mq.example.org:7000', 'mq.example.org 7000'],
  ['stomp://mq.example.org:61616', 'mq.example.org 61616'],
  ['stomp://[::1]', '::1 61613'],
  ['stomp+ssl://mq.example.org:61614', 'mq.example.org 61614 TLS'],
  ['failover:(tcp://a:61616, stomp://b:7000)?randomize=false', 'a 61613, b 7000'],
  ['failover://(tcp://a:61616)', 'a 61613'],
  ['failover:tcp://a:61616,tcp://b:61616', 'a 61613, b 61613'],
])('%s means %s', (url, meaning) => {
  const addresses = readStompAddresses(url).map(({ host, port, secure }) => `${host} ${port}${secure ? ' TLS' : ''}`);
  expect(addresses.join(', ')).toBe(meaning);
});

test.each(['vm://localhost', 'localhost:61616', 'failover:()', 'failover:(tcp://a:1,http://b)'])(
  '%s is refused',
  async (url) => {
    expect(activeMqUrl.parse(url)).toBeUndefined();
    await expect(open(url)).rejects.toThrow(UsageError);
  },
);

test('only brokers that do not convert text for Java get it converted', () => {
  const old = ['ActiveMQ/5.9.1', 'ActiveMQ/5.18.5', 'ActiveMQ/6.1.3'];
  const others = ['ActiveMQ/5.18.6', 'ActiveMQ/5.19.0', 'ActiveMQ/6.1.10', 'ActiveMQ-Artemis/2.31.2', ''];
  expect([...old, ...others].filter(wantsJavaText)).toEqual(old);
});

test('where nothing answers, the error names the STOMP connector', async () => {
  const port = await freePort();
  const error = await open(`tcp://127.0.0.1:${port}`, {}, { patienceMs: 200 }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ConnectionLost);
  expect(error.message).toMatch(new RegExp(`^ActiveMQ at 127.0.0.1:${port} cannot be reached.*STOMP connector`));
});

describe.skipIf(!hasServer('activemq'))('ActiveMQ', () => {
  let jms: JmsConsumer;
  beforeAll(() => {
    jms = startJmsConsumer();
  });
  afterAll(() => jms.stop());

  senderContract(async () => {
    const server = await sharedServer('activemq');
    return { sender: await open(server.url), name: server.namespace, read: () => jms.drain(server, server.namespace) };
  });

  test('a JMS consumer gets persistent TextMessages, and bytes where the body is not UTF-8', async () => {
    const server = await sharedServer('activemq');
    const headers = { 'Content-Type': 'application/xml', 'rmap.harvest.date': 1767139200000 };
    const bodies = [Buffer.from('<title>Fänrik Ståls sägner</title>'), Buffer.from('Fänrik', 'latin1')];
    await (await open(server.url)).send(
      server.namespace,
      bodies.map((body) => ({ headers, body })),
    );
    const both = {
      persistent: true,
      headers: { 'Content-Type': 'application/xml' },
      longs: { 'rmap.harvest.date': 1767139200000 },
    };
    expect(await jms.drain(server, server.namespace)).toMatchObject([
      { ...both, kind: 'TextMessage', body: bodies[0] },
      { ...both, kind: 'BytesMessage', body: bodies[1] },
    ]);
  });

  test('a header too long for ActiveMQ costs one message', async () => {
    const server = await sharedServer('activemq');
    const messages = [10, 10_240 - 'path:'.length, 10_240].map((length, n) => ({
      ...numbered(1, { from: n })[0],
      headers: { path: 'x'.repeat(length) },
    }));
    const refusals = await (await open(server.url)).send(server.namespace, messages);
    expect(refusals).toEqual([{ index: 2, reason: expect.stringContaining('header path') }]);
    expect(numbersOf(await jms.drain(server, server.namespace))).toEqual([0, 1]);
  });

  test('the OpenWire port is told from the STOMP one at once', async () => {
    const { openWireUrl } = await sharedServer('activemq');
    await expect(open(openWireUrl, {}, FOREVER)).rejects.toThrow(/another protocol.*STOMP connector/);
  });

  test('failover goes on to the next broker when one is lost', async () => {
    const { server, proxy, name } = await proxied();
    const sender = await open(`failover:(${proxy.url},${server.url})`);
    await sender.send(name, numbered(2));
    expect(proxy.connections()).toBe(1);
    proxy.refuse();
    await sender.send(name, numbered(2, { from: 2 }));
    expect(numbersOf(await jms.drain(server, name))).toEqual(range(4));
  });

  test('no more than maxConnections are opened', async () => {
    const { server, proxy, name } = await proxied();
    const sender = await open(proxy.url, { maxConnections: 2 });
    await Promise.all(range(6).map((from) => sender.send(name, numbered(1, { from }))));
    expect(proxy.connections()).toBe(2);
    expect(numbersOf(await jms.drain(server, name)).sort()).toEqual(range(6));
  });

  test('a send without receipts fails by its deadline', async () => {
    const { proxy, name } = await proxied();
    const sender = await open(proxy.url, {}, { patienceMs: 0 });
    proxy.stall('replies');
    await expect(sender.send(name, numbered(2))).rejects.toThrow('gave no answer in 3 s');
  });

  test('a killed broker is waited for, and has kept all that it confirmed', async () => {
    const server = await startServer('activemq');
    const proxy = await startProxy(server.url);
    onTestFinished(() => Promise.all([server.stop(), proxy.close()]));
    const sent = (await open(proxy.url)).send('kept', numbered(300));
    await eventually(() => proxy.bytes().toClient > 1000);
    await server.restart();
    expect(await sent).toEqual([]);
    expect([...new Set(numbersOf(await jms.drain(server, 'kept')))]).toEqual(range(300));
  });

  describe('with a login and a size limit', () => {
    const user = { username: 'harvester', password: 's3:c\\nret' };
    let server: Server<'activemq'>;
    beforeAll(async () => {
      server = await startServer('activemq', { user, maxDataLength: 10_000 });
    });
    afterAll(() => server?.stop());

    test('a wrong password fails at once, however patient the caller', async () => {
      const error = await open(server.url, { ...user, password: 'wrong' }, FOREVER).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(UsageError);
      expect(error.message).toMatch(/^ActiveMQ at \S+ refused jms.username or jms.password$/);
    });

    test.each([10_001, 15 * 2 ** 20])(
      'a message of %i bytes is refused, and its neighbours arrive once',
      async (bytes) => {
        const messages = range(9).flatMap((from) => numbered(1, { from, bytes: from === 4 ? bytes : 9000 }));
        const refusals = await (await open(server.url, user)).send('sizes', messages);
        expect(refusals).toEqual([{ index: 4, reason: expect.stringContaining('maximum data length') }]);
        const login = new URLSearchParams({ 'jms.userName': user.username, 'jms.password': user.password });
        const taken = await jms.drain({ openWireUrl: `${server.openWireUrl}?${login}` }, 'sizes');
        expect(numbersOf(taken)).toEqual([0, 1, 2, 3, 5, 6, 7, 8]);
      },
    );
  });
});
