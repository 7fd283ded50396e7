import { silentLogger } from '@accession/logger';

export const BATCH = { messages: 100, bytes: 2 ** 20 };

export function opening(changes = {}) {
  return { log: silentLogger, signal: new AbortController().signal, patienceMs: 90_000, ...changes };
}

export function range(count, from = 0) {
  return Array.from({ length: count }, (_, index) => from + index);
}

/** Messages whose id is their number, and whose body repeats it. */
export function numbered(count, { from = 0, bytes = 20 } = {}) {
  return range(count, from).map((n) => ({ id: String(n), headers: {}, body: Buffer.alloc(bytes, `${n} `) }));
}

export function numbersOf(messages) {
  return messages.map((message) => Number(message.id));
}

/** Takes and acknowledges all that the queue holds. */
export async function drain(queue, name, size = BATCH) {
  const consumer = await queue.consume(name, size);
  const all = [];
  for (let batch = await consumer.take(); batch.length > 0; batch = await consumer.take()) {
    all.push(...batch);
    await consumer.acknowledge();
  }
  await consumer.close();
  return all;
}
