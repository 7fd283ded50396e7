// Dumps 50,000 resources of 12 triples from a default Virtuoso as Turtle and CSV, beside a bare loop that only
// fetches the same data, and checks both dumps against the input. Then it times each dump alone, at that size and at
// four times the size, or ten times with --large.
import { execFileSync } from 'node:child_process';
import { createReadStream, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startServer } from '@accession/testing/standalone';
import { parse } from 'csv-parse';
import { measureApp, medianOf, newFolder, report, reportRatio } from './parts/measure.ts';

const RESOURCES = 50_000;
const GROWTH = process.argv.includes('--large') ? 10 : 4;
const RUNS = 3;
const EX = 'http://example.org/';
const COLUMNS = Array.from({ length: 11 }, (_, column) => `v${column}`);
const WORDS = ['plain', 'a "quoted", word', 'two\nlines', 'Brønnøysund 中文', "l’eau d'ici"];
const SELECT = `SELECT ?s ?${COLUMNS.join(' ?')}`;
const WHERE = `WHERE { ?s a :Thing ${COLUMNS.map((name) => `; :${name} ?${name}`).join(' ')} } ORDER BY ?s`;

const virtuoso = await startServer('virtuoso');

const iriOf = (n: number): string => `${EX}${String(n).padStart(7, '0')}`;
const valuesOf = (n: number): string[] => COLUMNS.map((_, column) => `${WORDS[(n + column) % 5]} ${n}.${column}`);

function turtleOf(from: number, until: number): string {
  const resources = Array.from({ length: until - from }, (_, at) => {
    const properties = valuesOf(from + at).map((value, column) => `:${COLUMNS[column]} ${JSON.stringify(value)}`);
    return `<${iriOf(from + at)}> a :Thing ; ${properties.join(' ; ')} .\n`;
  });
  return resources.join('');
}

async function send(kind: 'query' | 'update', text: string): Promise<{ s: { value: string } }[]> {
  const body = new URLSearchParams({ [kind]: `PREFIX : <${EX}> ${text}` });
  const response = await fetch(virtuoso.url, { method: 'POST', body, headers: { accept: 'application/json' } });
  return JSON.parse(await response.text()).results.bindings;
}

async function load(from: number, until: number): Promise<void> {
  for (let n = from; n < until; n += 80) await send('update', `INSERT DATA { GRAPH : { ${turtleOf(n, n + 80)} } }`);
}

const TYPES = [{ type: ':Thing', optionalProperties: COLUMNS.map((name) => `:${name}`) }];
const CONFIGURATIONS = {
  Turtle: ['type-export.json', JSON.stringify({ prefixes: { '': EX }, types: TYPES })],
  CSV: ['csv-export.sparql', `PREFIX : <${EX}> ${SELECT} FROM : ${WHERE}`],
} as const;
type Kind = keyof typeof CONFIGURATIONS;

async function dump(resources: number, ...kinds: Kind[]): Promise<{ seconds: number; files: string[] }> {
  const data = newFolder();
  mkdirSync(join(data, 'config'));
  for (const [name, text] of kinds.map((kind) => CONFIGURATIONS[kind])) writeFileSync(join(data, 'config', name), text);
  const measured = await measureApp('export-generator', ['once', '--data', data], { MU_SPARQL_ENDPOINT: virtuoso.url });
  report(`${resources} resources as ${kinds.join(' and ')}`, measured);
  return { seconds: measured.seconds, files: measured.stdout.trim().split('\n') };
}

/** One request at a time. It counts nothing, breaks no ties and writes no file. */
async function fetchAll(): Promise<number> {
  const select = (query: string): ReturnType<typeof send> => send('query', query);
  const began = performance.now();
  let triples = 0;
  for (let offset = 0; offset < RESOURCES; offset += 10_000) {
    const rows = await select(`SELECT * FROM : WHERE { { ${SELECT} ${WHERE} } } OFFSET ${offset} LIMIT 10000`);
    for (let at = 0; at < rows.length; at += 800) {
      const iris = rows.slice(at, at + 800).map(({ s }) => `<${s.value}>`);
      triples += (await select(`SELECT ?s ?p ?o WHERE { VALUES ?s { ${iris.join(' ')} } ?s ?p ?o }`)).length;
    }
  }
  const seconds = (performance.now() - began) / 1000;
  report(`bare loop, ${triples} triples`, { seconds });
  return seconds;
}

async function check([turtle = '', csv = '']: readonly string[]): Promise<void> {
  const input = join(newFolder(), 'input.ttl');
  writeFileSync(input, `@prefix : <${EX}> .\n${turtleOf(0, RESOURCES)}`);
  const digest = (file: string): string =>
    String(execFileSync('sh', ['-c', 'rapper -q -i turtle -o ntriples "$0" | LC_ALL=C sort | cksum', file]));
  if (digest(turtle) !== digest(input)) throw new Error('the Turtle dump differs from the input');
  let n = 0;
  for await (const row of createReadStream(csv).pipe(parse({ from: 2 }))) {
    if (row.join('|') !== [iriOf(n), ...valuesOf(n++)].join('|')) throw new Error(`row ${n} differs from the input`);
  }
  if (n !== RESOURCES) throw new Error(`the CSV dump has ${n} rows`);
  console.log('both dumps equal the input, as rapper and csv-parse read them');
}

try {
  await load(0, RESOURCES);
  const { seconds, files } = await medianOf(RUNS, () => dump(RESOURCES, 'Turtle', 'CSV'));
  reportRatio("time to the bare loop's", seconds / (await fetchAll()));
  await check(files);
  const small = { Turtle: await dump(RESOURCES, 'Turtle'), CSV: await dump(RESOURCES, 'CSV') };
  await load(RESOURCES, GROWTH * RESOURCES);
  for (const kind of ['Turtle', 'CSV'] as const) {
    const large = await dump(GROWTH * RESOURCES, kind);
    reportRatio(`its time for each resource, to that at ${RESOURCES}`, large.seconds / GROWTH / small[kind].seconds);
  }
} finally {
  await virtuoso.stop();
}
