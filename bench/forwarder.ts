// `bench forwarder [RECORDS [FILES…]]`: sends a catalogue to Solr, and posts the same documents with a bare loop.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createCore, solrDocuments, startServer } from '@accession/testing/standalone';
import { sampleRecords, writeMarcFile } from './parts/marc-files.ts';
import { type Measured, measureApp, medianBy, newFolder, report, reportRatio, secondsOf } from './parts/measure.ts';

const RECORDS = Number(process.argv[2] ?? 20_000);
const RUNS = 3;
const BATCH = 1000;

/** From a copy of the data folder, in which the destination is new. */
async function send(loaded: string, url: string): Promise<Measured> {
  const data = newFolder();
  cpSync(loaded, data, { recursive: true });
  mkdirSync(join(data, 'config', 'destinations'), { recursive: true });
  const yaml = `type: solr\nurl: ${url}\nsources: all\nmapping: vufind\n`;
  writeFileSync(join(data, 'config', 'destinations', 'solr.yaml'), yaml);
  const measured = await measureApp('cli', ['send', 'solr', '--data', data]);
  rmSync(data, { recursive: true });
  return measured;
}

/** The documents that a send makes, as the bodies of the bare loop's requests. */
async function recordBodies(loaded: string): Promise<Buffer[]> {
  const updates: string[] = [];
  const recorder = createServer(async (request, response) => {
    const body = await text(request);
    if (body.startsWith('[')) updates.push(body);
    response.end('{"responseHeader":{"status":0},"response":{"docs":[]}}');
  });
  await once(recorder.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(recorder.address() as AddressInfo).port}/solr/biblio`;
  report('send, to a server that does nothing', await send(loaded, url));
  recorder.close();
  const documents = updates.flatMap((body) => JSON.parse(body) as object[]);
  return Array.from({ length: Math.ceil(documents.length / BATCH) }, (_, at) => {
    const batch = documents.slice(at * BATCH, (at + 1) * BATCH);
    return Buffer.from(JSON.stringify(batch.map((document) => ({ ...document, _version_: undefined }))));
  });
}

async function postAll(bodies: readonly Buffer[], url: string): Promise<{ seconds: number }> {
  const headers = { 'content-type': 'application/json' };
  const seconds = await secondsOf(async () => {
    for (const body of [...bodies, '{"commit":{}}']) {
      const response = await fetch(`${url}/update`, { method: 'POST', headers, body });
      const answer = await response.text();
      if (!response.ok) throw new Error(answer);
    }
  });
  return { seconds };
}

const [loaded, file] = [newFolder(), join(newFolder(), 'records.mrc')];
await writeMarcFile(file, await sampleRecords(process.argv.slice(3)), RECORDS);
report(`loading ${RECORDS} records`, await measureApp('cli', ['run', file, '--data', loaded]));
const bodies = await recordBodies(loaded);
const solr = await startServer('solr', { optimised: true });

async function compareOn(schema: 'vufind' | 'vufind-stemmed'): Promise<void> {
  const intoNewCore = async <T>(fill: (url: string) => Promise<T>): Promise<T> => {
    const url = await createCore(solr, randomUUID(), schema);
    const measured = await fill(url);
    const { length } = await solrDocuments(url, '*:*', 'id');
    if (length !== RECORDS) throw new Error(`Solr holds ${length} of ${RECORDS} records`);
    return measured;
  };
  report('  bare loop, while Java warms up', await intoNewCore((url) => postAll(bodies, url)));
  const [loops, sends]: [{ seconds: number }[], Measured[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    loops.push(await intoNewCore((url) => postAll(bodies, url)));
    sends.push(await intoNewCore((url) => send(loaded, url)));
  }
  const [loop, sent] = [medianBy(loops, ({ seconds }) => seconds), medianBy(sends, ({ seconds }) => seconds)];
  report('  bare loop', loop);
  report('  send', { seconds: sent.seconds, megabytes: Math.max(...sends.map(({ megabytes }) => megabytes)) });
  reportRatio('time of the send to the bare loop', sent.seconds / loop.seconds);
}

try {
  console.log("a schema that stems and copies words, as VuFind's does");
  await compareOn('vufind-stemmed');
  console.log('a schema that only splits text into words');
  await compareOn('vufind');
} finally {
  await solr.stop();
}
