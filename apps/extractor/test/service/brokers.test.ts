import { isUtf8 } from 'node:buffer';
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { eventually, hasServer, hasTool, runApp, type Server, startProxy, startServer } from '@accession/testing';
import { connect } from 'amqplib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { packed } from '../../../../packages/archives/test/deliveries.ts';
import { zipOf } from '../../../../packages/archives/test/zip-writer.ts';
import { BATCH_ENTRIES } from '../../src/raw/batches.ts';
import { filesIn, folderWith } from './folders.ts';

const PROPERTIES = [
  'Content-Type',
  'rmap.harvest.id',
  'rmap.harvest.src',
  'rmap.harvest.date',
  'rmap.harvest.record.id',
  'rmap.harvest.record.src',
  'rmap.harvest.record.date',
];

/** Each gives a queue's messages as rows: id, body, whether it is persistent, and the properties. */
async function readWithJava({ classPath, openWireUrl }: Server<'activemq'>, queue: string) {
  const source = fileURLToPath(new URL('Consumer.java', import.meta.url));
  const args = ['-XX:TieredStopAtLevel=1', '-cp', classPath, source, openWireUrl, queue];
  const { stdout } = await promisify(execFile)('java', args, { maxBuffer: 2 ** 26 });
  return (stdout.match(/^.*\t.*$/gm) ?? []).map((line) => line.split('\t'));
}

async function readWithAmqplib({ url }: Server<'rabbitmq'>, queue: string) {
  const connection = await connect(url);
  const channel = await connection.createChannel();
  const { messageCount } = await channel.checkQueue(queue);
  const rows: string[][] = [];
  await channel.consume(
    queue,
    ({ content, properties: { messageId, deliveryMode, headers } }) => {
      const body = isUtf8(content) ? `text:${content}` : `bytes:${content.toString('base64')}`;
      rows.push([messageId, body, deliveryMode === 2, ...PROPERTIES.map((name) => headers[name])].map(String));
    },
    { noAck: true },
  );
  await eventually(() => rows.length === messageCount);
  await connection.close();
  return rows;
}

const BROKER_LIMIT = 24_000_000;
const LIMITED = { maxDataLength: BROKER_LIMIT, config: { max_message_size: BROKER_LIMIT } };

for (const [name, setting, read] of [
  ['activemq', 'jms.brokerUrl', readWithJava],
  ['rabbitmq', 'AMQP_URL', readWithAmqplib],
] as const) {
  describe.skipIf(!hasServer(name))(name, () => {
    // A server of their own, because these tests kill it.
    let server: Server<typeof name>;
    beforeAll(async () => {
      server = await startServer(name, LIMITED);
    });
    afterAll(() => server?.stop());

    const extract = (folder: string, queue: string, url = server.url, ...flags: string[]) =>
      runApp('extractor', [`-D${setting}=${url}`, `-Djms.queue.dest=${queue}`, ...flags, folder], {
        env: { TZ: 'UTC' },
        cwd: folder,
      });

    test('a consumer reads each entry, with the listed properties', async () => {
      const files = [
        { name: 'march/é 1.xml', content: '<a>é中</a>' },
        { name: 'latin1.xml', content: Buffer.from([0xe9, 0, 1]) },
      ];
      const [folder, queue, before] = [folderWith({ 'a.zip': zipOf(files) }), randomUUID(), Date.now()];
      expect(await extract(folder, queue)).toMatchObject({ status: 0 });
      expect(filesIn(folder)).toEqual(['a.zip.done']);

      const rows = await read(server, queue);
      const start = rows[0][6];
      expect(Number(start)).toBeGreaterThanOrEqual(before);
      expect(Number(start)).toBeLessThanOrEqual(Date.now());
      const harvest = ['true', 'application/xml', `file:a.zip@${start}`, 'file:a.zip', start];
      const noon = String(Date.UTC(2020, 0, 2, 12));
      expect(rows.map((row) => row.slice(1))).toEqual([
        ['text:<a>é中</a>', ...harvest, 'file:march/é%201.xml', 'file:a.zip#march/é%201.xml', noon],
        ['bytes:6QAB', ...harvest, 'file:latin1.xml', 'file:a.zip#latin1.xml', noon],
      ]);
    });

    test('an entry of 20 MB is sent, and one that the broker refuses is kept as the file that the log names', async () => {
      const texts = ['x'.repeat(20_000_000), 'y'.repeat(60_000_000), 'last'];
      const zip = zipOf(texts.map((content, index) => ({ name: `${index}.xml`, content, method: 'deflate' })));
      const [folder, queue] = [folderWith({ 'a.zip': zip }), randomUUID()];
      const { status, stderr } = await extract(folder, queue);
      expect(status, stderr).toBe(3);
      const [, kept] = /a.zip › 1.xml is rejected: .* It is kept as (.*?)"/.exec(stderr);
      expect(readFileSync(kept, 'utf8') === texts[1]).toBe(true);
      expect((await read(server, queue)).map((row) => row[1].length - 'text:'.length)).toEqual([20_000_000, 4]);
    });

    test.skipIf(!['bsdtar', 'ar'].every(hasTool))(
      'cpio, ar, .tar.Z and .tar.lzma are sent, and DEBUG names each entry',
      async () => {
        const commands = {
          '1.cpio': 'bsdtar --format newc -cf $OUT *',
          '2.ar': 'ar rc $OUT *',
          '3.tar.Z': 'bsdtar -Zcf $OUT *',
          '4.tar.lzma': 'bsdtar --lzma -cf $OUT *',
        };
        const names = Object.keys(commands);
        const deliveries = names.map((name) => [
          name,
          packed({ 'a.xml': `in ${name}`, 'b.xml': 'other' }, commands[name]),
        ]);
        const [folder, queue] = [folderWith(Object.fromEntries(deliveries)), randomUUID()];
        const { status, stderr } = await extract(
          folder,
          queue,
          server.url,
          '-DLOG.info.rmapproject=DEBUG',
          '-Dgrep=in',
        );
        expect(status, stderr).toBe(0);
        expect((await read(server, queue)).map((row) => row[1])).toEqual(names.map((name) => `text:in ${name}`));
        for (const name of names) {
          expect(stderr).toContain(`${name} › a.xml is sent to ${queue}`);
          expect(stderr).toContain(`${name} › b.xml is ignored`);
        }
      },
    );

    test.each(['extractor', 'broker'])('killing the %s midway loses no entry', async (victim) => {
      const secondBatch = 500;
      const texts = Array.from({ length: BATCH_ENTRIES + secondBatch }, (_, index) => String(index).padEnd(2000, '.'));
      const zip = zipOf(texts.map((content, index) => ({ name: `${index}.xml`, content })));
      const [folder, queue] = [folderWith({ 'a.zip': zip }), randomUUID()];
      // The proxy holds the sending still in its second batch, so that the kill cannot come too late.
      const proxy = await startProxy(server.url);
      onTestFinished(() => proxy.close());
      const first = extract(folder, queue, proxy.url);
      while (first.running() && proxy.bytes().toServer < 3_000_000) await sleep(1);
      proxy.stall();
      expect(filesIn(folder)).toContain('a.zip');

      await (victim === 'extractor' ? first.kill() : server.restart());
      proxy.cut();
      proxy.resume();
      // It outlives its broker, unless that takes too long to come back. A second run finishes either way.
      await first;
      expect(await extract(folder, queue)).toMatchObject({ status: 0 });
      expect(filesIn(folder)).toEqual(['a.zip.done']);

      const rows = await read(server, queue);
      const distinct = [...new Set(rows.map((row) => row.join('\t')))].map((row) => row.split('\t')[1]);
      expect(distinct.toSorted()).toEqual(texts.map((text) => `text:${text}`).toSorted());
      expect(rows.length).toBeLessThanOrEqual(texts.length + secondBatch);
    });
  });
}
