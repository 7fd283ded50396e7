// Raw mode to RabbitMQ, beside a bare amqplib loop that sends the same messages with confirms.
// Its argument, if any, is the number of entries.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startServer } from '@accession/testing/standalone';
import { connect } from 'amqplib';
import { zipOf } from '../packages/archives/test/zip-writer.ts';
import { measureApp, newFolder, report, reportRatio, secondsOf } from './parts/measure.ts';

const ENTRIES = Number(process.argv[2] ?? 200_000);
const BATCH = 1000;

function textOf(number: number): string {
  const fields = Array.from(
    { length: 40 },
    (_, tag) => `<field tag="${tag}">Part ${number * tag} of the annals</field>`,
  );
  return `<record id="${number}">${fields.join('')}</record>`;
}

const folder = newFolder();
const server = await startServer('rabbitmq');
try {
  const files = Array.from({ length: ENTRIES }, (_, number) => ({
    name: `${number}.xml`,
    content: Buffer.from(textOf(number)),
    method: 'deflate' as const,
  }));
  writeFileSync(join(folder, 'a.zip'), zipOf(files));

  const connection = await connect(server.url, { noDelay: true });
  const channel = await connection.createConfirmChannel();
  const checkAndRemove = async (queue: string): Promise<void> => {
    const { messageCount } = await channel.deleteQueue(queue);
    if (messageCount !== ENTRIES) throw new Error(`${queue} got ${messageCount} messages of ${ENTRIES}`);
  };

  await channel.assertQueue('bare', { durable: true });
  const bare = await secondsOf(async () => {
    const date = Date.now();
    for (const [number, { name, content }] of files.entries()) {
      const headers = {
        'Content-Type': 'application/xml',
        'rmap.harvest.id': `file:a.zip@${date}`,
        'rmap.harvest.src': 'file:a.zip',
        'rmap.harvest.date': date,
        'rmap.harvest.record.id': `file:${name}`,
        'rmap.harvest.record.src': `file:a.zip#${name}`,
        'rmap.harvest.record.date': date,
      };
      channel.sendToQueue('bare', content, { persistent: true, messageId: name, headers });
      if ((number + 1) % BATCH === 0) await channel.waitForConfirms();
    }
    await channel.waitForConfirms();
  });
  await checkAndRemove('bare');

  const raw = await measureApp('extractor', ['-Djms.queue.dest=raw', folder], { AMQP_URL: server.url });
  await checkAndRemove('raw');
  await connection.close();

  report(`raw mode, ${ENTRIES} entries of about ${files.at(-1)?.content.length} bytes from a zip`, raw);
  report('bare loop, from memory', { seconds: bare });
  reportRatio("time to the bare loop's", raw.seconds / bare);
} finally {
  await server.stop();
}
