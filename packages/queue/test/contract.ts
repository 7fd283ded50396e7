import { expect, test } from 'vitest';
import { BATCH, drain, numbered, numbersOf, range } from './messages.ts';

/** `setUp` gives a sender, the name of a queue that does not exist yet, and a way to read all that it holds. */
export function senderContract(setUp) {
  test('messages arrive once and in order, across calls', async () => {
    const { sender, name, read } = await setUp();
    await sender.declare(name);
    expect(await sender.send(name, numbered(150))).toEqual([]);
    expect(await sender.send(name, [])).toEqual([]);
    expect(await sender.send(name, numbered(50, { from: 150 }))).toEqual([]);
    expect(numbersOf(await read())).toEqual(range(200));
  });

  test('any bytes make a body', async () => {
    const { sender, name, read } = await setUp();
    const bodies = [
      new Uint8Array(),
      Uint8Array.from(range(256)),
      Buffer.from('\ufeffKalevala\0\r\n\n源氏物語 𝄞'),
      Uint8Array.from(range(256)).subarray(40, 50),
      Buffer.alloc(3 * 2 ** 20, 'Seitsemän veljestä'),
    ];
    await sender.declare(name);
    await sender.send(
      name,
      bodies.map((body) => ({ headers: {}, body })),
    );
    const hex = (body) => Buffer.from(body).toString('hex');
    expect((await read()).map(({ body }) => hex(body))).toEqual(bodies.map(hex));
  });

  test('text in a header or an id stays text', async () => {
    const { sender, name, read } = await setUp();
    const text = ' C:\\new\\café.zip#a\r\npersistent:false\n\n源 ';
    const headers = { 'rmap.harvest.src': text, empty: '' };
    await sender.declare(name);
    await sender.send(name, [{ id: text, headers, body: Buffer.from('x') }]);
    expect(await read()).toMatchObject([{ id: text, headers }]);
  });

  test('declaring a queue again keeps its messages', async () => {
    const { sender, name, read } = await setUp();
    await sender.declare(name);
    await sender.send(name, numbered(3));
    await sender.declare(name);
    expect(numbersOf(await read())).toEqual([0, 1, 2]);
  });

  test('calls that overlap each keep their order', async () => {
    const { sender, name, read } = await setUp();
    await sender.declare(name);
    await Promise.all([0, 100, 200].map((from) => sender.send(name, numbered(30, { from }))));
    const numbers = numbersOf(await read());
    for (const from of [0, 100, 200])
      expect(numbers.filter((n) => n >= from && n < from + 100)).toEqual(range(30, from));
  });
}

/** `setUp` gives the name of a queue that does not exist yet, and a way to open its store any number of times. */
export function queueContract(setUp) {
  async function filled(messages) {
    const { name, open } = await setUp();
    const queue = await open();
    await queue.declare(name);
    await queue.send(name, messages);
    return { queue, name, open };
  }

  senderContract(async () => {
    const { name, open } = await setUp();
    return { sender: await open(), name, read: async () => drain(await open(), name) };
  });

  test('headers hold what JSON can', async () => {
    const headers = {
      numbers: [0, -1, 1.5, 2 ** 31, 1767139200000],
      nested: { no: false, none: null, list: [{}, []] },
    };
    const { queue, name } = await filled([{ headers, body: Buffer.from('x') }]);
    expect(await drain(queue, name)).toEqual([{ headers, body: Buffer.from('x'), redelivered: false }]);
  });

  test('a queue that does not exist has no depth and no consumer, and takes no message', async () => {
    const { name, open } = await setUp();
    const queue = await open();
    expect(await queue.depth(name)).toBeUndefined();
    expect(await queue.consume(name, BATCH)).toBeUndefined();
    await expect(queue.send(name, numbered(3))).rejects.toThrow(`the queue ${name} does not exist`);
    await queue.remove(name);
    expect(await queue.removeIfEmpty(name)).toBe(true);
  });

  test('a send to a queue that another has removed fails, and works once it is declared again', async () => {
    const { queue, name, open } = await filled(numbered(3));
    await (await open()).remove(name);
    await expect(queue.send(name, numbered(3))).rejects.toThrow('does not exist');
    await queue.declare(name);
    await queue.send(name, numbered(2, { from: 7 }));
    expect(await queue.depth(name)).toBe(2);
    expect(numbersOf(await drain(queue, name))).toEqual([7, 8]);
  });

  test.each([
    ['acknowledged', true],
    ['not acknowledged', false],
  ])('batches are full while the queue has enough, when earlier ones are %s', async (_, acknowledge) => {
    const { queue, name } = await filled(numbered(1050));
    const consumer = await queue.consume(name, BATCH);
    for (const from of range(10)) {
      expect(numbersOf(await consumer.take())).toEqual(range(100, from * 100));
      if (acknowledge) await consumer.acknowledge();
    }
    expect(numbersOf(await consumer.take())).toEqual(range(50, 1000));
    expect(await consumer.take()).toEqual([]);
  });

  test('a batch ends with the message that reaches its size in bytes', async () => {
    const { queue, name } = await filled([...numbered(5, { bytes: 400 }), ...numbered(2, { from: 5, bytes: 5000 })]);
    const consumer = await queue.consume(name, { messages: 100, bytes: 1000 });
    for (const batch of [[0, 1, 2], [3, 4, 5], [6], []]) expect(numbersOf(await consumer.take())).toEqual(batch);
  });

  test('a message is there for the taking as soon as it is sent', async () => {
    const { queue, name } = await filled([]);
    const consumer = await queue.consume(name, BATCH);
    for (const from of range(30)) {
      await queue.send(name, numbered(1, { from }));
      expect(numbersOf(await consumer.take())).toEqual([from]);
    }
  });

  test('what was not acknowledged comes again, in order, and says so', async () => {
    const { queue, name, open } = await filled(numbered(350));
    const consumer = await queue.consume(name, BATCH);
    expect((await consumer.take()).filter((message) => message.redelivered)).toEqual([]);
    await consumer.acknowledge();
    await consumer.acknowledge();
    await consumer.take();
    await queue.close();

    const again = await drain(await open(), name);
    expect(numbersOf(again)).toEqual(range(250, 100));
    expect(again.slice(0, 100).filter((message) => !message.redelivered)).toEqual([]);
  });

  test('removeIfEmpty loses no message, waiting or taken', async () => {
    const { queue, name } = await filled(numbered(2));
    expect(await queue.removeIfEmpty(name)).toBe(false);
    const consumer = await queue.consume(name, BATCH);
    await consumer.take();
    expect(await queue.removeIfEmpty(name)).toBe(false);
    await consumer.close();
    expect(await queue.removeIfEmpty(name)).toBe(false);

    expect(numbersOf(await drain(queue, name))).toEqual([0, 1]);
    expect(await queue.removeIfEmpty(name)).toBe(true);
    expect(await queue.depth(name)).toBeUndefined();
  });

  test('queues do not see each other', async () => {
    const { queue, name } = await filled(numbered(2));
    const other = `${name}.ü`;
    await queue.declare(other);
    await queue.send(other, numbered(1, { from: 9 }));
    await queue.remove(name);
    expect(numbersOf(await drain(queue, other))).toEqual([9]);
  });
}
