// Dumps 50,000 resources of 12 triples from a default Virtuoso as Turtle and CSV, beside a bare loop that only
// fetches the same data, and checks both dumps against the input. With --large, then ten times the resources, for
// their memory. Run `pnpm run build` first.
import { execFileSync } from 'node:child_process';
import { createReadStream, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spawnApp, startServer } from '@accession/testing/standalone';
import { parse } from 'csv-parse';

const RESOURCES = 50_000;
const EX = 'http://example.org/';
const COLUMNS = Array.from({ length: 11 }, (_, column) => `v${column}`);
const WORDS = ['plain', 'a "quoted", word', 'two\nlines', 'Brønnøysund 中文', "l’eau d'ici"];
const SELECT = `SELECT ?s ?${COLUMNS.join(' ?')}`;
const WHERE = `WHERE { ?s a :Thing ${COLUMNS.map((name) => `; :${name} ?${name}`).join(' ')} } ORDER BY ?s`;

// Linux hands a parent's maxRSS on to its child, so the child reads its own high-water mark.
const REPORT_PEAK = `import { readFileSync } from 'node:fs';
  process.on('exit', () => console.error(/VmHWM.*/.exec(readFileSync('/proc/self/status', 'utf8'))[0]));`;

const scratch = mkdtempSync(join(tmpdir(), 'accession-bench-'));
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

async function dump(resources: number): Promise<{ seconds: number; files: string[] }> {
  const data = mkdtempSync(join(scratch, 'data-'));
  const types = [{ type: ':Thing', optionalProperties: COLUMNS.map((name) => `:${name}`) }];
  mkdirSync(join(data, 'config'));
  writeFileSync(join(data, 'config', 'type-export.json'), JSON.stringify({ prefixes: { '': EX }, types }));
  writeFileSync(join(data, 'config', 'csv-export.sparql'), `PREFIX : <${EX}> ${SELECT} FROM : ${WHERE}`);
  const env = {
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`,
    MU_SPARQL_ENDPOINT: virtuoso.url,
  };
  const began = performance.now();
  const { status, stdout, stderr } = await spawnApp('export-generator', ['once', '--data', data], { env });
  const seconds = (performance.now() - began) / 1000;
  if (status !== 0) throw new Error(stderr);
  const megabytes = (Number(/VmHWM:\s*(\d+)/.exec(stderr)?.[1]) * 1024) / 1e6;
  console.log(`${resources} resources: ${seconds.toFixed(1)} s, peak ${megabytes.toFixed(0)} MB`);
  return { seconds, files: stdout.trim().split('\n') };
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
  console.log(`bare loop, ${triples} triples: ${seconds.toFixed(1)} s`);
  return seconds;
}

async function check([turtle = '', csv = '']: readonly string[]): Promise<void> {
  const input = join(scratch, 'input.ttl');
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
  // The export generator goes first, so that it is the one to meet a cold server.
  const { seconds, files } = await dump(RESOURCES);
  console.log(`ratio to the bare loop: ${(seconds / (await fetchAll())).toFixed(2)}`);
  await check(files);
  if (process.argv.includes('--large')) {
    await load(RESOURCES, 10 * RESOURCES);
    await dump(10 * RESOURCES);
  }
} finally {
  await virtuoso.stop();
  rmSync(scratch, { recursive: true });
}
