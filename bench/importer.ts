// The importer on MongoDB and RabbitMQ, into a record-load-api that answers at once, beside a bare loop that consumes
// the same messages, makes the same three calls and writes to MongoDB twice a chunk.
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { actAsMelinda, recordMessages } from '@accession/testing/melinda';
import { spawnApp, startRecordLoadApi, startServer } from '@accession/testing/standalone';
import { type ConsumeMessage, connect } from 'amqplib';
import { measureApp, medianBy, medianOf, megabytesOf, report, reportRatio, secondsOf } from './parts/measure.ts';

const SMALL = 20_000;
const LARGE = 200_000;
const CHUNK = 100;
const RUNS = 3;

const [mongo, rabbit, api] = await Promise.all([startServer('mongodb'), startServer('rabbitmq'), startRecordLoadApi()]);
const melinda = actAsMelinda(mongo, rabbit);
const importer = spawnApp('importer', [], { env: { ...melinda.env, ...api.env } });

/** Looks seldom and asks little, so as not to slow the server that it watches. */
async function untilDone(collection: string, correlationId: string, everyMs: number): Promise<void> {
  const done = { correlationId, queueItemState: { $in: ['DONE', 'ERROR'] } };
  while (!(await melinda.database.collection(collection).findOne(done, { projection: { _id: 1 } })))
    await sleep(everyMs);
}

async function untilLoaded(count: number): Promise<void> {
  while (api.loaded.length < count) await sleep(5);
}

async function submit(count: number): Promise<string> {
  Object.assign(api, { loaded: [], requests: [] });
  return melinda.submit('bulk', { CREATE: recordMessages(count) });
}

async function imported(count: number): Promise<{ id: string; seconds: number; fifths: string[] }> {
  const id = await submit(count);
  const fifths: string[] = [];
  const seconds = await secondsOf(async () => {
    for (const fifth of [1, 2, 3, 4, 5])
      fifths.push((await secondsOf(() => untilLoaded((fifth * count) / 5))).toFixed(1));
    await untilDone('bulk', id, 50);
  });
  return { id, seconds, fifths };
}

/** With the importer's client, which is quicker than `fetch`. */
async function call(method: string, query: Record<string, string>, body?: string): Promise<string> {
  const options = { method, auth: `${api.env.RECORD_LOAD_API_KEY}:`, headers: { 'Content-Type': 'text/plain' } };
  const url = `${api.env.RECORD_LOAD_URL}?${new URLSearchParams(query)}`;
  const [response] = await once(request(url, options).end(body), 'response');
  if (response.statusCode >= 300) throw new Error(`the bare loop's ${method} got ${response.statusCode}`);
  return text(response);
}

async function bareChunk(correlationId: string, messages: readonly ConsumeMessage[]): Promise<void> {
  const texts = messages.map(({ content, properties }) => {
    const { leader, fields } = JSON.parse(content.toString()).data;
    const lines = [
      'FMT   L BK',
      `LDR   L ${leader}`,
      `001   L ${fields[0].value}`,
      `24500 L $$a${fields[1].subfields[0].value}`,
    ];
    return lines.map((line) => `${properties.headers?.id} ${line}\n`).join('');
  });
  const naming = { correlationId, pActiveLibrary: 'FIN01' };
  const files = { pLogFile: 'null', pRejectFile: 'null' };
  const load = {
    useLoaderProcessId: '1',
    pOldNew: 'NEW',
    pFixType: 'INSB',
    pCatalogerIn: 'LOAD01',
    pZ07PriorityYear: '1992',
  };
  const chunks = melinda.database.collection('bare');
  const durably = { writeConcern: { journal: true } };

  // As text, which costs MongoDB less than fields do.
  const planned = JSON.stringify(messages.map(({ properties }) => properties.headers));
  const { insertedId } = await chunks.insertOne({ planned }, durably);
  const { processId, loaderProcessId } = JSON.parse(
    await call('POST', { ...naming, ...load, ...files }, texts.join('000000000 000   L 0\n')),
  );
  const process = { ...naming, processId, loaderProcessId };
  const result = await call('GET', { ...process, ...files });
  await chunks.updateOne({ _id: insertedId }, { $set: { result } }, durably);
  await call('DELETE', process);
}

async function bare(count: number): Promise<{ seconds: number }> {
  Object.assign(api, { loaded: [], requests: [] });
  await melinda.send('bare', recordMessages(count));
  const connection = await connect(rabbit.url, { noDelay: true });
  const channel = await connection.createChannel();
  const waiting: ConsumeMessage[] = [];
  // Its looks for work would slow the bare loop down.
  importer.signal('SIGSTOP');
  const seconds = await secondsOf(async () => {
    await channel.prefetch(2 * CHUNK);
    await channel.consume('bare', (message) => message && waiting.push(message));
    for (let done = 0; done < count; done += CHUNK) {
      while (waiting.length < CHUNK) await sleep(1);
      const messages = waiting.splice(0, CHUNK);
      await bareChunk('bare', messages);
      channel.ack(messages.at(-1) as ConsumeMessage, true);
    }
  });
  importer.signal('SIGCONT');
  await channel.deleteQueue('bare');
  await connection.close();
  return { seconds };
}

/** The two take turns, since a shared machine's speed drifts. It reports the pair with the median ratio. */
async function compare(count: number): Promise<string> {
  const pairs = [];
  for (let run = 0; run < RUNS; run++) {
    const [ours, loop] = [await imported(count), await bare(count)];
    pairs.push({ ours, loop, ratio: ours.seconds / loop.seconds });
  }
  const all = pairs.map(({ ratio }) => ratio.toFixed(2)).join(', ');
  const { ours, loop, ratio } = medianBy(pairs, ({ ratio }) => ratio);
  const megabytes = megabytesOf(importer.pid);
  report(`importer, ${count} records, ${(count / ours.seconds).toFixed(0)} a second`, { ...ours, megabytes });
  console.log(`  by fifths: ${ours.fifths.join(', ')} s`);
  report('bare loop', loop);
  reportRatio(`time to the bare loop's (of ${all})`, ratio);
  return ours.id;
}

try {
  await compare(SMALL);
  const id = await compare(LARGE);
  const { outcomes } = JSON.parse(
    (await measureApp('cli', ['outcomes', id, '--status', 'created', '--json'], melinda.env)).stdout,
  );
  console.log(`  created, by the ledger: ${new Set(outcomes.map(({ id }: { id: string }) => id)).size}`);

  await submit(LARGE);
  const prio = await medianOf(15, async () => {
    await sleep(300);
    const id = await melinda.submit('prio', { CREATE: recordMessages(1) });
    return { seconds: await secondsOf(() => untilDone('prio', id, 10)) };
  });
  report('a prio job during a bulk job', prio);
} finally {
  await importer.kill();
  await Promise.all([melinda.close(), api.close()]);
  await Promise.all([mongo.stop(), rabbit.stop()]);
}
