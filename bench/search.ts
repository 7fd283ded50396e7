// `bench search [RECORDS] [FILES…]`: searches right after a load, as a command and in the dashboard.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type DataField, isbn13, type MarcRecord, titleOf } from '@accession/records';
import { spawnApp } from '@accession/testing/standalone';
import { sampleRecords, writeMarcFile } from './parts/marc-files.ts';
import { measureApp, medianOf, newFolder, report, secondsOf } from './parts/measure.ts';

const [count = '200000', ...paths] = process.argv.slice(2);
const RECORDS = Number(count);
const samples = await sampleRecords(paths);

const isbnOf = (number: number): string => isbn13(`${String((number * 7919) % 1e9).padStart(9, '0')}0`) ?? '';
const field = (tag: string, value: string): DataField => ({
  tag,
  ind1: ' ',
  ind2: ' ',
  subfields: [{ code: 'a', value }],
});

/** Each record gets numbers of its own. Every hundredth is the same title as the one before it. */
function recordAt(number: number): MarcRecord {
  const title = number % 100 === 0 ? number - 1 : number;
  const { leader, fields } = samples[title % samples.length] as MarcRecord;
  const others = fields.filter(({ tag }) => !['010', '020', '022', '024', '035', '856'].includes(tag));
  const own = [field('020', isbnOf(title)), field('035', `(OCoLC)${900_000_000 + title}`), field('246', `w${title}x`)];
  const link = { ...field('856', ''), subfields: [{ code: 'u', value: `https://doi.org/10.5555/bench.${title}` }] };
  return { leader, fields: [...others, ...own, link] };
}

const wanted = Math.ceil(RECORDS / 200) * 100 + 1;
const title = titleOf(recordAt(wanted)) ?? '';
const SEARCHES = {
  'an ISBN': isbnOf(wanted),
  'a DOI': `10.5555/bench.${wanted}`,
  'a rare word': `w${wanted}x`,
  'a common word': 'of',
  'four common words': 'of the and in',
  'a whole title': title,
  'nothing that is held': 'the zzyzx',
};

const [data, file] = [newFolder(), join(newFolder(), 'records.mrc')];
await writeMarcFile(file, recordAt, RECORDS);
report(`loading ${RECORDS} records`, await measureApp('cli', ['run', file, '--data', data]));

const command = (...args: string[]): ReturnType<typeof measureApp> => measureApp('cli', [...args, '--data', data]);
const first = await command('find', isbnOf(wanted), '--json');
if (JSON.parse(first.stdout).records.length !== 1) throw new Error(`the ISBN found this: ${first.stdout}`);
report('the first find after the load', first);
for (const [name, text] of Object.entries(SEARCHES))
  report(`  find, ${name}`, await medianOf(3, () => command('find', text)));
const duplicates = await command('duplicates', '--json');
report(`duplicates, ${JSON.parse(duplicates.stdout).groups.length} titles`, duplicates);
console.log(`the index: ${(statSync(join(data, 'state', 'search', 'index.sqlite')).size / 1e6).toFixed(0)} MB`);

const dashboard = spawnApp('dashboard', ['--data', data, '--port', '0']);
try {
  while (dashboard.running() && !dashboard.stdout().includes('http:')) await setTimeout(50);
  const url = /http:\S+/.exec(dashboard.stdout())?.[0];
  if (!url) throw new Error(dashboard.stderr());
  const page = async (path: string): Promise<{ seconds: number }> => ({
    seconds: await secondsOf(async () => {
      const response = await fetch(url + path);
      const text = await response.text();
      if (!response.ok) throw new Error(text);
    }),
  });
  await page('');
  for (const [name, q] of Object.entries(SEARCHES))
    report(`the dashboard, ${name}`, await medianOf(5, () => page(`search?${new URLSearchParams({ q })}`)));
  report('the page of a held record', await page(`held?source=default&id=${String(wanted).padStart(9, '0')}`));
  report('the page of duplicates', await page('duplicates'));
  report('  its second page', await page('duplicates?page=2'));
} finally {
  await dashboard.kill('SIGTERM');
}
