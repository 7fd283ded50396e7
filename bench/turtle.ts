// `accession run` from a file of Turtle to ledger, dumps and API, beside rapper's bare conversion to N-Triples.
// The arguments, if any, are Turtle files to take the triples from.
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Measured, measureApp, medianBy, newFolder, report, reportRatio, secondsOf } from './parts/measure.ts';
import { writeTurtleFile } from './parts/turtle-files.ts';

const TRIPLES = 1_000_000;
const RUNS = 5;

const file = join(newFolder(), 'triples.ttl');
const triples = await writeTurtleFile(file, process.argv.slice(2), TRIPLES);
const inputBytes = statSync(file).size;

async function run(): Promise<Measured & { readonly records: number; readonly bytesKept: number }> {
  const data = newFolder();
  const measured = await measureApp('cli', ['run', file, '--data', data, '--json']);
  const { read, created } = JSON.parse(measured.stdout).jobs[0].counts;
  if (read === 0 || created !== read) throw new Error(`not all is created: ${measured.stdout}`);
  rmSync(join(data, 'exports'), { recursive: true });
  const bytesKept = bytesIn(data);
  rmSync(data, { recursive: true });
  return { ...measured, records: created, bytesKept };
}

async function convert(): Promise<{ readonly seconds: number }> {
  const folder = newFolder();
  const command = 'rapper -q -i turtle -o ntriples "$1" > out.nt';
  const seconds = await secondsOf(() => execFileSync('sh', ['-c', command, 'sh', file], { cwd: folder }));
  rmSync(folder, { recursive: true });
  return { seconds };
}

function bytesIn(folder: string): number {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);
}

const hasRapper = spawnSync('rapper', ['--version']).error === undefined;
if (!hasRapper) console.log('rapper is left out: it comes from raptor2-utils');

// The two take turns, so that a slow spell of the machine falls on both.
const runs = [];
const conversions = [];
for (let turn = 0; turn < RUNS; turn++) {
  runs.push(await run());
  if (hasRapper) conversions.push(await convert());
}

const ours = medianBy(runs, ({ seconds }) => seconds);
report(`accession run, ${triples} triples in ${ours.records} records, ${(inputBytes / 1e6).toFixed(0)} MB`, ours);
reportRatio('the size of its data folder, dumps aside, to that of the input', ours.bytesKept / inputBytes);
if (hasRapper) {
  const peer = medianBy(conversions, ({ seconds }) => seconds);
  report('rapper, conversion to N-Triples alone', peer);
  reportRatio("Accession's time to rapper's", ours.seconds / peer.seconds);
}
