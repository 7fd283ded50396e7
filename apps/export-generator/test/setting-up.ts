import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Catalogue, catalogueSettings, openCatalogue } from '@accession/catalogue';
import { readSettings } from '@accession/config';
import { chunkId, makeReady, turnOf } from '@accession/jobs';
import { createLogger } from '@accession/logger';
import { recordText } from '@accession/records';
import { jobStoreSettings, openJobStore, requireCatalogue } from '@accession/stores';
import { temporaryFolder } from '@accession/testing';
import { parse } from 'csv-parse/sync';
import { onTestFinished } from 'vitest';
import { aJob, aRow } from '../../../packages/jobs/test/fixtures.ts';
import { exportIfChanged, exportSettings } from '../src/index.ts';

export const EX = 'http://example.org/';

/** A data folder with its adapters open, and these files in its config/. */
export async function setUp(given: Record<string, string> = {}, config: Record<string, string> = {}) {
  const data = temporaryFolder();
  const configure = (files: Record<string, string | Buffer>) => {
    mkdirSync(join(data, 'config'), { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(data, 'config', name), text);
  };
  configure(config);
  const env = { ACCESSION_DATA: data, ...given };
  const settings = readSettings({ ...catalogueSettings, ...jobStoreSettings, ...exportSettings }, [env]);
  const logged: string[] = [];
  const log = createLogger('test', { level: 'info', output: { write: (line) => logged.push(JSON.parse(line).msg) } });
  const { signal } = new AbortController();
  const opening = { log, signal, patienceMs: 10_000 };
  const [catalogue, jobs] = [await openCatalogue(settings, opening), await openJobStore(settings, opening)];
  onTestFinished(async () => void (await Promise.all([catalogue.close(), jobs.close()])));
  const exports = join(data, 'exports');

  /** Begins a job as an importer does. Each call of `load` is one chunk. */
  async function beginJob(source: string) {
    const { id } = await jobs.add(makeReady(aJob({ source }), 0));
    let { job } = await jobs.ledger.claim(id, 'UPSERT', 'test');
    const turn = () => turnOf({ job, part: 'UPSERT' }, 'test');
    async function load(changes, { commit = true } = {}) {
      const step = ((await jobs.ledger.marks(source)).get(source)?.committed?.step ?? 0) + 1;
      const rows = changes.map(({ format, id }, index) => aRow(job.counts.read + index + 1, 'created', { format, id }));
      const plan = { ...turn(), source, dryRun: false, rows, step };
      await jobs.ledger.plan(plan);
      const refusals = await catalogue.apply(source, changes, { step, chunk: chunkId(plan), lease: 1 });
      if (commit) job = await jobs.ledger.commit(plan, { rows });
      return refusals;
    }
    return { id, load, end: () => jobs.ledger.endPart(turn()) };
  }

  await requireCatalogue({ jobs, catalogue }, settings, signal);
  return {
    beginJob,
    async load(source: string, changes) {
      const job = await beginJob(source);
      return job.load(changes).finally(job.end);
    },
    ...{ data, exports, env, settings, opening, catalogue, jobs, logged, configure },
    run: (from: Catalogue = catalogue) => exportIfChanged({ catalogue: from, jobs, log }, settings, { signal }),
    listing: () => listingOf(exports),
  };
}

/** What is in the folder, with each time stamp as T. The hidden link and the one set that it leads to are left out. */
function listingOf(folder: string) {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const links = names.filter((name) => /^\..*-latest$/.test(name));
  const inUse = links.flatMap((name) => [name, readlinkSync(join(folder, name))]);
  return names
    .filter((name) => !inUse.includes(name))
    .map((name) => name.replace(/\d{17}/, 'T'))
    .sort();
}

/** The names and the text of all files in the folder, hidden ones too. */
export function textBelow(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => `${name}\n${readFileSync(join(parentPath, name), 'utf8')}`).join('\n');
}

export function marcChange(id: string, title: string, ...more: [tag: string, value: string][]) {
  const dataFields = [['245', title], ...more].map(([tag, value]) => ({
    ...{ tag, ind1: '0', ind2: '0' },
    subfields: [{ code: 'a', value }],
  }));
  const data = { leader: '00000nam a2200000 a 4500', fields: [{ tag: '001', value: id }, ...dataFields] };
  return { format: 'marc', id, before: null, after: recordText({ format: 'marc', id, data }) } as const;
}

/** Each statement is a predicate and an object, in N-Triples. */
export function rdfChange(id: string, ...statements: string[]) {
  const after = statements.map((statement) => `<${id}> ${statement} .\n`).join('');
  return { format: 'rdf', id, before: null, after } as const;
}

/** The sorted triples of a Turtle file, or of Turtle text, as rapper reads and spells them. */
export function triplesByRapper(source: { file: string } | { text: string }) {
  const input = 'file' in source ? readFileSync(source.file) : source.text;
  const args = ['-q', '-i', 'turtle', '-o', 'ntriples', '-', `${EX}exports/here`];
  return execFileSync('rapper', args, { input, encoding: 'utf8', maxBuffer: 2 ** 30 })
    .split('\n')
    .filter(Boolean)
    .sort();
}

export function readCsv(file: string): string[][] {
  return parse(readFileSync(file));
}
