// `bench small-work [RECORDS] [SOURCES] [FILES…]`: work that should stay small beside a large catalogue. It measures one
// more record, two sizes of a query's result, the views of a large day, and `serve` with nothing to do.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { MarcRecord } from '@accession/records';
import { spawnApp } from '@accession/testing/standalone';
import { sampleRecords, writeMarcFile } from './parts/marc-files.ts';
import {
  type Measured,
  measureApp,
  medianOf,
  megabytesOf,
  newFolder,
  report,
  reportRatio,
  secondsOf,
} from './parts/measure.ts';

const [records = '200000', sources = '1000', ...paths] = process.argv.slice(2);
const [RECORDS, SOURCES] = [Number(records), Number(sources)];
const RUNS = 5;
/** Lets `serve` finish the dumps and the search index before it counts as idle. */
const START_SECONDS = 15;
const IDLE_SECONDS = 30;
/** Linux counts a process's CPU time in hundredths of a second. */
const TICKS_A_SECOND = 100;

const samples = await sampleRecords(paths);

/** Each record has a DOI of its own, which gives the query API the most views. */
function recordAt(number: number): MarcRecord {
  const { leader, fields } = samples[number % samples.length] as MarcRecord;
  const subfields = [
    { code: 'a', value: `10.5555/bench.${number}` },
    { code: '2', value: 'doi' },
  ];
  return {
    leader,
    fields: [{ tag: '024', ind1: '7', ind2: ' ', subfields }, ...fields.filter(({ tag }) => tag !== '024')],
  };
}

async function load(data: string, count: number, first: number): Promise<Measured> {
  const file = join(newFolder(), 'records.mrc');
  await writeMarcFile(file, recordAt, count, first);
  const measured = await measureApp('cli', ['run', file, '--no-publish', '--json', '--data', data]);
  const { counts } = JSON.parse(measured.stdout).jobs[0];
  if (counts.created !== count) throw new Error(`expected ${count} created, but got ${JSON.stringify(counts)}`);
  return measured;
}

async function whileServing(data: string, work: (url: string, pid: number) => Promise<void>): Promise<void> {
  const server = spawnApp('cli', ['serve', '--data', data, '--port', '0']);
  try {
    while (server.running() && !server.stdout().includes('http:')) await setTimeout(50);
    const url = /http:\S+/.exec(server.stdout())?.[0];
    if (!url) throw new Error(server.stderr());
    await work(url, server.pid);
  } finally {
    await server.kill('SIGTERM');
  }
}

async function measureOneMore(data: string): Promise<void> {
  let number = RECORDS;
  const onEmpty = await medianOf(RUNS, () => load(newFolder(), 1, ++number));
  const onFull = await medianOf(RUNS, () => load(data, 1, ++number));
  report('one record with --no-publish, on an empty catalogue', onEmpty);
  report(`one more on ${RECORDS} records`, onFull);
  reportRatio('its time to that on an empty catalogue', onFull.seconds / onEmpty.seconds);
}

async function measureQuery(data: string, rows: number): Promise<number> {
  const measured = await medianOf(RUNS, () =>
    measureApp('cli', ['query', `SELECT * { ?s ?p ?o } LIMIT ${rows}`, '--csv', '--data', data]),
  );
  const lines = measured.stdout.split('\n').length;
  if (lines <= rows) throw new Error(`expected ${rows} rows, but got ${lines} lines`);
  report(`query, ${rows} rows`, measured);
  return measured.seconds;
}

async function measureViews(data: string): Promise<void> {
  await measureApp('cli', ['run', '--data', data]);
  const [{ day }] = JSON.parse(readFileSync(join(data, 'query', 'index.json'), 'utf8')).days;
  await whileServing(data, async (url, pid) => {
    for (const view of [`works/10.5555/bench.${Math.ceil(RECORDS / 2)}/`, 'sources/default/', '']) {
      const address = `${url}collected/${day}/${view}events.json`;
      const download = async (): Promise<void> => {
        const response = await fetch(address, { headers: { 'accept-encoding': 'identity' } });
        if (!response.ok) throw new Error(`${address}: ${await response.text()}`);
        await response.body?.pipeTo(new WritableStream());
      };
      const { seconds } = await medianOf(RUNS, async () => ({ seconds: await secondsOf(download) }));
      report(`${view}events.json, of a day of ${RECORDS} events`, { seconds, megabytes: megabytesOf(pid) });
    }
  });
}

/** Each source has a profile, a folder in the inbox, and a record. */
async function measureIdling(): Promise<void> {
  const data = newFolder();
  mkdirSync(join(data, 'config', 'sources'), { recursive: true });
  for (let number = 1; number <= SOURCES; number++) {
    writeFileSync(join(data, 'config', 'sources', `vendor-${number}.yaml`), 'expect: 35d\n');
    mkdirSync(join(data, 'inbox', `vendor-${number}`), { recursive: true });
    await writeMarcFile(join(data, 'inbox', `vendor-${number}`, 'records.mrc'), recordAt, 1, number);
  }
  const isLoaded = (): boolean => {
    const index = join(data, 'query', 'index.json');
    const days: { 'total-events': number }[] = existsSync(index) ? JSON.parse(readFileSync(index, 'utf8')).days : [];
    return days.reduce((sum, day) => sum + day['total-events'], 0) === SOURCES;
  };
  await whileServing(data, async (_, pid) => {
    const cpuSeconds = (): number => {
      const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8')
        .replace(/^.*\) /, '')
        .split(' ')
        .slice(11);
      return (Number(user) + Number(system)) / TICKS_A_SECOND;
    };
    while (existsSync(`/proc/${pid}`) && !isLoaded()) await setTimeout(1000);
    await setTimeout(START_SECONDS * 1000);
    const before = cpuSeconds();
    await setTimeout(IDLE_SECONDS * 1000);
    const share = (cpuSeconds() - before) / IDLE_SECONDS;
    console.log(`serve with ${SOURCES} sources and nothing to do: ${(100 * share).toFixed(1)}% of a core`);
  });
}

const data = newFolder();
report(`loading ${RECORDS} records`, await load(data, RECORDS, 1));
await measureOneMore(data);
await measureViews(data);
report(
  'the first query, which makes the index',
  await measureApp('cli', ['query', 'SELECT * { ?s ?p ?o } LIMIT 1', '--data', data]),
);
const [small, large] = [await measureQuery(data, RECORDS), await measureQuery(data, 10 * RECORDS)];
reportRatio('its time a row to that of the smaller result', large / 10 / small);
await measureIdling();
