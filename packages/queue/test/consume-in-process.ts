// A consumer that a test can freeze or weigh.
import { setTimeout } from 'node:timers/promises';
import { eventually } from '@accession/testing/standalone';
import { openQueue } from '../src/index.ts';
import { BATCH, opening } from './messages.ts';

const [task, AMQP_URL, name, ACCESSION_DATA] = process.argv.slice(2);
const queue = await openQueue({ AMQP_URL, ACCESSION_DATA, ...(task === 'hold' && { LEASE_SECONDS: 6 }) }, opening());
const consumer = await queue.consume(name, BATCH);

if (task === 'hold') {
  await consumer.take();
  console.log('taken');
  const error = await eventually(() =>
    consumer.take().then(
      () => false,
      (thrown) => thrown,
    ),
  );
  console.log(error.name);
} else {
  await eventually(async () => (await queue.depth(name)) === 0);
  let heldMiB = 0;
  const intact = [];
  for (let batch = await consumer.take(); batch.length > 0; batch = await consumer.take()) {
    for (const { id, body } of batch) if (Buffer.alloc(4 * 2 ** 20, `${id} `).equals(body)) intact.push(Number(id));
    // A slow load, during which the broker sends all that it may.
    if (intact.length === 1) await setTimeout(1000);
    if (intact.length % 10 === 1) {
      globalThis.gc();
      globalThis.gc();
      heldMiB = Math.max(heldMiB, process.memoryUsage().arrayBuffers / 2 ** 20);
    }
    await consumer.acknowledge();
  }
  console.log(JSON.stringify({ heldMiB, intact }));
}
await queue.close();
