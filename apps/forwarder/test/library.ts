/* A job store whose jobs are entered by hand, and one destination, named `there`. */
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { prune } from '@accession/history';
import { silentLogger } from '@accession/logger';
import { receiptsOfRecord } from '@accession/outgoing';
import { recordText } from '@accession/records';
import { temporaryFolder } from '@accession/testing';
import { onTestFinished } from 'vitest';
import { addLoaded, aRow, open } from '../../../packages/stores/test/job-store/fixtures.ts';
import { readDestination, sendTo } from '../src/index.ts';
import { outgoing } from './direct.ts';
import type { Site } from './site.ts';

/** Each line is like `650 _0$aCats`. */
export function book(id, title = `Book ${id}`, ...lines: string[]) {
  const all = [...lines, `245 00$a${title}`]
    .sort()
    .map((line) => line.replace(/^.{6}/, (start) => start.replaceAll('_', ' ')));
  return { id: String(id), record: outgoing(String(id), all).record };
}

/** Tales of one number are the same title: they share a system number, and their titles differ by one letter. */
export const tale = (number, source, id = number) =>
  book(id, `Tale ${number} copy${source.toUpperCase()}`, `035 __$a(OCoLC)${number}`);

export const books = (count: number) => Array.from({ length: count }, (_, index) => book(index + 1));
export const deletion = (id) => ({ id: String(id) });

export async function libraryWith(site: Site, layer = {}) {
  onTestFinished(() => site.close());
  const data = temporaryFolder();
  const settings = { ACCESSION_DATA: data, LEASE_SECONDS: 30 };
  const jobs = await open({ ACCESSION_DATA: data, ...layer });
  const texts = new Map<string, string>();
  const catalogue = {
    get: async (source, keys) => keys.map(({ id }) => texts.get(`${source} ${id}`) ?? null),
    find: async (_, lookups) => lookups.map(() => []),
  };
  const adapters = { jobs, catalogue, log: silentLogger };
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(data, 'config', path)), { recursive: true });
    writeFileSync(join(data, 'config', path), text);
  };
  for (const [path, text] of Object.entries(site.secrets ?? {})) write(path, text);
  const configure = (lines = 'sources: all', yaml = site.yaml) => write('destinations/there.yaml', `${yaml}${lines}\n`);
  configure();

  /** Commits the changes as one job, and gives the function that ends it. */
  const begin = async (changes, source = 'shop') => {
    const rows = changes.map(({ id, record, format = 'marc' }, index) => {
      const before = texts.get(`${source} ${id}`);
      const after = record && recordText({ format, id, data: record });
      texts.set(`${source} ${id}`, after);
      const status = after ? (before ? 'updated' : 'created') : 'deleted';
      return { ...aRow(index + 1), status, format, id, before, after };
    });
    const { id } = await addLoaded(jobs, [rows], { source });
    return () => jobs.ledger.endPart({ job: id, part: 'UPSERT', chunk: 1, holder: 'importer' });
  };
  const load = async (changes, source?: string) => (await begin(changes, source))();

  return {
    ...{ data, settings, adapters, jobs, write, configure, begin, load },
    async undoWith(changes) {
      const { id } = await load(changes);
      await jobs.update(id, (job) => ({ ...job, origin: { kind: 'undo', job: randomUUID() } }));
    },
    prune: () => prune(jobs, { before: new Date('2999-01-01'), scratch: data }),
    /** `alter` may wrap the connection, to make it fail. */
    async send({ alter = (connection) => connection, ...options } = {}) {
      const destination = await readDestination(data, 'there');
      const connect = async (context) => alter(await destination.adapter.connect(context));
      const altered = { ...destination, adapter: { ...destination.adapter, connect } };
      return sendTo(adapters, settings, altered, { signal: new AbortController().signal, ...options });
    },
    receipts: (id, source = 'shop') => receiptsOfRecord(jobs, { source, format: 'marc', id: String(id) }),
    held: async () => (await site.held()).map(({ id, title }) => `${id} ${title}`).sort(),
  };
}
