// `bench oai [RECORDS]`: harvests small records from the dashboard, and compares the last pages with the first.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { MarcRecord } from '@accession/records';
import { spawnApp } from '@accession/testing/standalone';
import { writeMarcFile } from './parts/marc-files.ts';
import { measureApp, medianBy, megabytesOf, newFolder, report, reportRatio, secondsOf } from './parts/measure.ts';

const RECORDS = Number(process.argv[2] ?? 200_000);
const SMALL: MarcRecord = {
  leader: '00000nam a2200000 i 4500',
  fields: [
    { tag: '245', ind1: '0', ind2: '0', subfields: [{ code: 'a', value: 'Annual report of the coastal survey' }] },
  ],
};

interface Page {
  readonly seconds: number;
  readonly megabytes: number;
}

/** Gives the longest that another request had to wait meanwhile. */
async function makeIndex(url: string): Promise<number> {
  let [isMade, longest] = [false, 0];
  const making = (async (): Promise<void> => {
    while ((await fetch(`${url}oai?verb=ListSets`)).status === 503);
    isMade = true;
  })();
  for (; !isMade; await setTimeout(20))
    longest = Math.max(longest, await secondsOf(async () => (await fetch(`${url}api/jobs`)).text()));
  await making;
  return longest;
}

async function harvest(url: string, prefix: string, pid: number): Promise<Page[]> {
  const pages: Page[] = [];
  let records = 0;
  for (let query: string | undefined = `metadataPrefix=${prefix}`; query; ) {
    const began = performance.now();
    const xml: string = await (await fetch(`${url}oai?verb=ListRecords&${query}`)).text();
    pages.push({ seconds: (performance.now() - began) / 1000, megabytes: megabytesOf(pid) });
    records += xml.split('<metadata>').length - 1;
    query = /<resumptionToken>([^<]+)/.exec(xml)?.[1]?.replace(/^/, 'resumptionToken=');
  }
  if (records !== RECORDS) throw new Error(`${records} of ${RECORDS} records were harvested`);
  return pages;
}

function reportPages(prefix: string, pages: readonly Page[]): void {
  const tenth = Math.ceil(pages.length / 10);
  const [first, last] = [pages.slice(0, tenth), pages.slice(-tenth)].map((part) => ({
    seconds: medianBy(part, ({ seconds }) => seconds).seconds,
    megabytes: Math.max(...part.map(({ megabytes }) => megabytes)),
  })) as [Page, Page];
  report(`${prefix}, ${pages.length} pages`, { seconds: pages.reduce((sum, { seconds }) => sum + seconds, 0) });
  report('  a page in the first tenth', first);
  report('  a page in the last tenth', last);
  reportRatio('time of the last to the first', last.seconds / first.seconds);
}

const [data, file] = [newFolder(), join(newFolder(), 'small.mrc')];
await writeMarcFile(file, [SMALL], RECORDS);
report(`loading ${RECORDS} records`, await measureApp('cli', ['run', file, '--data', data]));
mkdirSync(join(data, 'config'), { recursive: true });
writeFileSync(
  join(data, 'config', 'publish.yaml'),
  'sources: all\nbase: https://data.example.org/\ncontact: data@example.org\n',
);

const dashboard = spawnApp('dashboard', ['--data', data, '--port', '0']);
try {
  while (dashboard.running() && !dashboard.stdout().includes('http:')) await setTimeout(50);
  const url = /http:\S+/.exec(dashboard.stdout())?.[0];
  if (!url) throw new Error(dashboard.stderr());
  await Promise.all(['api/jobs', 'oai?verb=Identify'].map((path) => fetch(url + path)));
  const began = performance.now();
  const longest = await makeIndex(url);
  report('making the index', { seconds: (performance.now() - began) / 1000, megabytes: megabytesOf(dashboard.pid) });
  report('  the slowest other request meanwhile', { seconds: longest });
  for (const prefix of ['marc21', 'oai_dc']) reportPages(prefix, await harvest(url, prefix, dashboard.pid));
} finally {
  await dashboard.kill('SIGTERM');
}
