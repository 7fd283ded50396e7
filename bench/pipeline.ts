// `accession run` from a MARC file to ledger, dumps and API, beside Catmandu's import and export and yaz-marcdump's
// bare conversion. Then ten and fifty times as many records, which needs 15 GB of disk.
// The arguments, if any, are MARC files to take the records from.
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { clockAhead } from './parts/clock.ts';
import { reportDiskUse } from './parts/disk-use.ts';
import { sampleRecords, writeMarcFile } from './parts/marc-files.ts';
import {
  type Measured,
  measureApp,
  medianOf,
  mediansInTurns,
  newFolder,
  report,
  reportRatio,
} from './parts/measure.ts';
import { measureShell, requirePeer } from './parts/peers.ts';

const RECORDS = 20_000;
const RUNS = 5;
const STORE = 'DBI --data_source dbi:SQLite:records.sqlite';
const CATMANDU = `catmandu import MARC to ${STORE} --transaction < "$1" && catmandu export ${STORE} to MARC --type XML > out.xml`;

requirePeer('catmandu', 'libcatmandu-marc-perl, libcatmandu-dbi-perl and libdbd-sqlite3-perl');
requirePeer('yaz-marcdump', 'yaz');
const samples = await sampleRecords(process.argv.slice(2));

async function marcFile(count: number, first?: number): Promise<string> {
  const path = join(newFolder(), 'records.mrc');
  await writeMarcFile(path, samples, count, first);
  return path;
}

async function run(file: string, created: number, data = newFolder(), env = {}): Promise<Measured> {
  const measured = await measureApp('cli', ['run', file, '--data', data, '--json'], env);
  const { counts } = JSON.parse(measured.stdout).jobs[0];
  if (counts.created !== created) throw new Error(`expected ${created} created, but got ${JSON.stringify(counts)}`);
  return measured;
}

const file = await marcFile(RECORDS);
const [ours, peer] = await mediansInTurns(
  RUNS,
  () => run(file, RECORDS),
  () => measureShell(CATMANDU, file),
);
report(`accession run, ${RECORDS} records, ${(statSync(file).size / 1e6).toFixed(0)} MB`, ours);
report('Catmandu, import into SQLite and export as MARCXML', peer);
reportRatio("Accession's time to Catmandu's", ours.seconds / peer.seconds);
report(
  'yaz-marcdump, conversion to MARCXML alone',
  await medianOf(RUNS, () => measureShell('yaz-marcdump -o marcxml "$1" > out.xml', file)),
);

/** Gives its data folder. */
async function runLarger(times: number, env = {}): Promise<string> {
  const [data, input] = [newFolder(), await marcFile(times * RECORDS)];
  const large = await run(input, times * RECORDS, data, env);
  report(`accession run, ${times * RECORDS} records ${Object.entries(env).flat().join('=')}`.trim(), large);
  reportRatio(`its time a record to that for ${RECORDS}`, large.seconds / times / ours.seconds);
  reportDiskUse(data, input);
  rmSync(input);
  return data;
}

rmSync(await runLarger(50), { recursive: true });
rmSync(await runLarger(10, { STASH_FILES: 'compact' }), { recursive: true });
const data = await runLarger(10);

// The first run of a new day also makes the day before final.
const tomorrow = clockAhead(25);
const added = await run(await marcFile(100, 10 * RECORDS + 1), 100, data, tomorrow);
report('100 more on the next day', added);
rmSync(join(data, 'exports'), { recursive: true });
const dumps = await measureApp('cli', ['run', '--data', data], tomorrow);
report('its dumps alone', dumps);
reportRatio('the time of the 100 to that of the dumps', added.seconds / dumps.seconds);
