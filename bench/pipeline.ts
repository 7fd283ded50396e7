// `accession run` from a MARC file to ledger, dumps and API, beside Catmandu's import and export and yaz-marcdump's
// bare conversion. The arguments, if any, are MARC files to take the records from.
import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { clockAhead } from './parts/clock.ts';
import { sampleRecords, writeMarcFile } from './parts/marc-files.ts';
import { type Measured, measureApp, medianOf, newFolder, report, reportRatio, secondsOf } from './parts/measure.ts';

const RECORDS = 20_000;
const RUNS = 3;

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

async function shell(command: string, file: string): Promise<{ seconds: number }> {
  return { seconds: await secondsOf(() => execFileSync('sh', ['-c', command, 'sh', file], { cwd: newFolder() })) };
}

function has(program: string, from: string): boolean {
  const found = spawnSync(program, ['--version']).error === undefined;
  if (!found) console.log(`${program} is left out: it comes from ${from}`);
  return found;
}

const file = await marcFile(RECORDS);
const ours = await medianOf(RUNS, () => run(file, RECORDS));
report(`accession run, ${RECORDS} records, ${(statSync(file).size / 1e6).toFixed(0)} MB`, ours);

if (has('catmandu', 'libcatmandu-marc-perl, libcatmandu-dbi-perl and libdbd-sqlite3-perl')) {
  const store = 'DBI --data_source dbi:SQLite:records.sqlite';
  const command = `catmandu import MARC to ${store} --transaction < "$1" && catmandu export ${store} to MARC --type XML > out.xml`;
  const peer = await medianOf(RUNS, () => shell(command, file));
  report('Catmandu, import into SQLite and export as MARCXML', peer);
  reportRatio("its time to Accession's", peer.seconds / ours.seconds);
}
if (has('yaz-marcdump', 'yaz')) {
  report(
    'yaz-marcdump, conversion to MARCXML alone',
    await medianOf(RUNS, () => shell('yaz-marcdump -o marcxml "$1" > out.xml', file)),
  );
}

const data = newFolder();
const large = await run(await marcFile(10 * RECORDS), 10 * RECORDS, data);
report(`accession run, ${10 * RECORDS} records`, large);
reportRatio(`its time a record to that for ${RECORDS}`, large.seconds / 10 / ours.seconds);

// The first run of a new day also makes the day before final.
const tomorrow = clockAhead(25);
const added = await run(await marcFile(100, 10 * RECORDS + 1), 100, data, tomorrow);
report('100 more on the next day', added);
rmSync(join(data, 'exports'), { recursive: true });
const dumps = await measureApp('cli', ['run', '--data', data], tomorrow);
report('its dumps alone', dumps);
reportRatio('ratio', added.seconds / dumps.seconds);

const node = await medianOf(21, async () => ({
  seconds: await secondsOf(() => spawnSync(process.execPath, ['-e', '0'])),
}));
const main = new URL('../apps/cli/dist/main.js', import.meta.url).pathname;
const help = await medianOf(21, async () => ({
  seconds: await secondsOf(() => spawnSync(process.execPath, [main, '--help'])),
}));
report('accession --help', help);
reportRatio('its time to that of node -e 0', help.seconds / node.seconds);
