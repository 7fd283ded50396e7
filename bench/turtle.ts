// `accession run` from a file of Turtle to ledger, dumps and API, beside rapper's bare conversion to N-Triples.
// The arguments, if any, are Turtle files to take the triples from.
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { reportDiskUse } from './parts/disk-use.ts';
import { type Measured, measureApp, mediansInTurns, newFolder, report, reportRatio } from './parts/measure.ts';
import { measureShell, requirePeer } from './parts/peers.ts';
import { writeTurtleFile } from './parts/turtle-files.ts';

const TRIPLES = 1_000_000;
const RUNS = 5;

requirePeer('rapper', 'raptor2-utils');
const [data, file] = [newFolder(), join(newFolder(), 'triples.ttl')];
const triples = await writeTurtleFile(file, process.argv.slice(2), TRIPLES);

async function run(env = {}): Promise<Measured & { readonly records: number }> {
  rmSync(data, { recursive: true });
  const measured = await measureApp('cli', ['run', file, '--data', data, '--json'], env);
  const { read, created } = JSON.parse(measured.stdout).jobs[0].counts;
  if (!(created > 0) || created !== read) throw new Error(`not all is created: ${measured.stdout}`);
  return { ...measured, records: created };
}

const [ours, peer] = await mediansInTurns(RUNS, run, () =>
  measureShell('rapper -q -i turtle -o ntriples "$1" > out.nt', file),
);
const megabytes = (statSync(file).size / 1e6).toFixed(0);
report(`accession run, ${triples} triples in ${ours.records} records, ${megabytes} MB`, ours);
report('rapper, conversion to N-Triples alone', peer);
reportRatio("Accession's time to rapper's", ours.seconds / peer.seconds);
reportDiskUse(data, file);

report('the same with STASH_FILES=compact', await run({ STASH_FILES: 'compact' }));
reportDiskUse(data, file);
