// `accession run` from a Turtle file into Virtuoso, with ledger, dumps and API, beside a bare upload of the same triples
// by the Graph Store Protocol. Each gets an empty server. The arguments, if any, are Turtle files to take the triples from.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { startServer } from '@accession/testing/standalone';
import {
  type Measured,
  measureApp,
  mediansInTurns,
  newFolder,
  report,
  reportRatio,
  secondsOf,
} from './parts/measure.ts';
import { writeTurtleFile } from './parts/turtle-files.ts';

const TRIPLES = 200_000;
const RUNS = 5;
/** Virtuoso refuses a request of 10 MB. */
const TRIPLES_PER_UPLOAD = 20_000;
const GRAPH = 'urn:bench:catalogue';

const file = join(newFolder(), 'triples.ttl');
await writeTurtleFile(file, process.argv.slice(2), TRIPLES);
const converted = execFileSync('rapper', ['-q', '-i', 'turtle', '-o', 'ntriples', file], { maxBuffer: 1 << 30 });
const lines = String(converted).trim().split('\n');
const uploads = Array.from({ length: Math.ceil(lines.length / TRIPLES_PER_UPLOAD) }, (_, at) =>
  Buffer.from(lines.slice(at * TRIPLES_PER_UPLOAD, (at + 1) * TRIPLES_PER_UPLOAD).join('\n')),
);

/** Gives what the load measured, and how many triples it left in the graph. */
async function onEmptyServer<T>(load: (url: string) => Promise<T>): Promise<T & { triples: number }> {
  const { url, stop } = await startServer('virtuoso');
  try {
    const measured = await load(url);
    const body = new URLSearchParams({ query: `SELECT (COUNT(*) AS ?n) FROM <${GRAPH}> { ?s ?p ?o }` });
    const response = await fetch(url, { method: 'POST', body, headers: { accept: 'application/json' } });
    return { ...measured, triples: Number(JSON.parse(await response.text()).results.bindings[0].n.value) };
  } finally {
    await stop();
  }
}

function run(url: string): Promise<Measured> {
  return measureApp('cli', ['run', file, '--data', newFolder()], { MU_SPARQL_ENDPOINT: url, CATALOGUE_GRAPH: GRAPH });
}

async function upload(url: string): Promise<{ seconds: number }> {
  const seconds = await secondsOf(async () => {
    for (const body of uploads) {
      const request = { method: 'POST', body, headers: { 'content-type': 'text/turtle' } };
      const response = await fetch(`${url}-graph-crud?graph-uri=${GRAPH}`, request);
      const answer = await response.text();
      if (!response.ok) throw new Error(`the upload got ${response.status}: ${answer}`);
    }
  });
  return { seconds };
}

const [ours, bare] = await mediansInTurns(
  RUNS,
  () => onEmptyServer(run),
  () => onEmptyServer(upload),
);
if (ours.triples !== bare.triples) throw new Error(`the run left ${ours.triples} triples, the upload ${bare.triples}`);
report(`accession run, ${bare.triples} triples into Virtuoso`, ours);
report('a bare upload by the Graph Store Protocol', bare);
reportRatio("Accession's time to the upload's", ours.seconds / bare.seconds);
