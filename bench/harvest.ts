// `bench harvest [RECORDS] [PAGE]`: `accession fetch` harvests and loads records of about 2 KB, and then a day's changes.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import type { MarcRecord } from '@accession/records';
import { sampleRecords } from './parts/marc-files.ts';
import { measureApp, newFolder, report } from './parts/measure.ts';

const RECORDS = Number(process.argv[2] ?? 200_000);
const PAGE = Number(process.argv[3] ?? 100);
const CHANGES = Math.ceil(RECORDS / 100);
const SAMPLES = (await sampleRecords([])).map(fieldElements);

/** The made-up records have nothing that needs escaping. */
function fieldElements({ fields }: MarcRecord): string {
  const elements = fields.map((field) => {
    if ('value' in field) return `<controlfield tag="${field.tag}">${field.value}</controlfield>`;
    const subfields = field.subfields.map(({ code, value }) => `<subfield code="${code}">${value}</subfield>`);
    return `<datafield tag="${field.tag}" ind1="${field.ind1}" ind2="${field.ind2}">${subfields.join('')}</datafield>`;
  });
  return elements.join('\n');
}

/** After the first harvest, the provider has deleted its first records. */
function* answer(query: URLSearchParams): Iterable<string> {
  yield '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><responseDate>2026-01-05T00:00:00Z</responseDate>';
  if (query.get('verb') === 'Identify') return yield '<Identify/></OAI-PMH>';
  const [first = 0, total = query.has('from') ? CHANGES : RECORDS] =
    query.get('resumptionToken')?.split('/').map(Number) ?? [];
  const end = Math.min(first + PAGE, total);
  yield '<ListRecords>';
  for (let number = first; number < end; number++) {
    const header = `<identifier>oai:example.org:${number}</identifier><datestamp>2026-01-01</datestamp></header>`;
    const start = `<leader>00000nam a2200000 i 4500</leader><controlfield tag="001">${number}</controlfield>`;
    const record = `<record xmlns="http://www.loc.gov/MARC21/slim">${start}${SAMPLES[number % SAMPLES.length]}</record>`;
    yield total === CHANGES
      ? `<record><header status="deleted">${header}</record>\n`
      : `<record><header>${header}<metadata>${record}</metadata></record>\n`;
  }
  yield `<resumptionToken>${end < total ? `${end}/${total}` : ''}</resumptionToken></ListRecords></OAI-PMH>`;
}

const provider = createServer(({ url }, response) => {
  Readable.from(answer(new URLSearchParams(url?.split('?')[1]))).pipe(response);
});
await once(provider.listen(0, '127.0.0.1'), 'listening');
const data = newDataFolder();

function newDataFolder(): string {
  const [folder, { port }] = [newFolder(), provider.address() as AddressInfo];
  mkdirSync(join(folder, 'config', 'sources'), { recursive: true });
  const profile = `fetch:\n  oai: http://127.0.0.1:${port}/oai\n  prefix: marc21\n`;
  writeFileSync(join(folder, 'config', 'sources', 'vendor.yaml'), profile);
  return folder;
}

async function measureFetch(what: string, status: string, expected: number): Promise<void> {
  const measured = await measureApp('cli', ['fetch', '--data', data, '--json']);
  const found = JSON.parse(measured.stdout).jobs[0]?.counts[status];
  if (found !== expected) throw new Error(`${found} of ${expected} records were ${status}`);
  report(what, measured);
}

try {
  report(`the fetcher alone, ${RECORDS} records`, await measureApp('fetcher', ['--once', '--data', newDataFolder()]));
  await measureFetch(`harvesting, loading and publishing ${RECORDS} records, ${PAGE} a page`, 'created', RECORDS);
  await measureFetch(`harvesting, loading and publishing ${CHANGES} deletions`, 'deleted', CHANGES);
} finally {
  provider.close();
}
