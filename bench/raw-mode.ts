// Raw mode to RabbitMQ, beside a bare amqplib loop that sends the same messages with confirms.
// Usage: pnpm exec tsx bench/raw-mode.ts [ENTRIES]
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { startServer } from '@accession/testing/standalone';
import { connect } from 'amqplib';
import { zipOf } from '../apps/extractor/test/archives/zip-writer.ts';

const ENTRIES = Number(process.argv[2] ?? 200_000);
const BATCH = 1000;
const EXTRACTOR = fileURLToPath(new URL('../apps/extractor/dist/main.js', import.meta.url));

function textOf(number: number): string {
  const fields = Array.from(
    { length: 40 },
    (_, tag) => `<field tag="${tag}">Part ${number * tag} of the annals</field>`,
  );
  return `<record id="${number}">${fields.join('')}</record>`;
}

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

const folder = mkdtempSync(join(tmpdir(), 'accession-bench-'));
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

  const peakFile = join(folder, '.peak');
  const command = [process.execPath, EXTRACTOR, `-DAMQP_URL=${server.url}`, '-Djms.queue.dest=raw', folder];
  const raw = await secondsOf(() => promisify(execFile)('/usr/bin/time', ['-f', '%M', '-o', peakFile, ...command]));
  await checkAndRemove('raw');
  await connection.close();

  const rate = (seconds: number): string => `${seconds.toFixed(1)} s, ${Math.round(ENTRIES / seconds)} a second`;
  console.log(`${ENTRIES} entries of about ${files.at(-1)?.content.length} bytes`);
  console.log(`bare loop, from memory: ${rate(bare)}`);
  console.log(`raw mode, from a zip:   ${rate(raw)}, peak ${Math.round(Number(readFileSync(peakFile)) / 1024)} MB`);
  console.log(`ratio: ${(bare / raw).toFixed(2)} of the bare loop's rate`);
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
