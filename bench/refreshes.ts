// `bench refreshes [RECORDS] [FILES…]`: what the data folder holds after a source's first delivery and twelve monthly
// refreshes, in each of which every record has changed. 5,000 records are 10 MB.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { clockAhead } from './parts/clock.ts';
import { megabytesIn } from './parts/disk-use.ts';
import { sampleRecords, writeMarcFile } from './parts/marc-files.ts';
import { measureApp, newFolder, reportRatio } from './parts/measure.ts';

const [count = '5000', ...paths] = process.argv.slice(2);
const RECORDS = Number(count);
const MONTHS = 12;
const samples = await sampleRecords(paths);
const [data, file] = [newFolder(), join(newFolder(), 'records.mrc')];

for (let month = 0; month <= MONTHS; month++) {
  const note = { tag: '590', ind1: ' ', ind2: ' ', subfields: [{ code: 'a', value: `Month ${month}` }] };
  const changed = samples.map(({ leader, fields }) => ({ leader, fields: [...fields, note] }));
  await writeMarcFile(file, changed, RECORDS);
  const call = ['run', file, '--complete', '--data', data, '--json'];
  const { counts } = JSON.parse((await measureApp('cli', call, clockAhead(month * 30 * 24))).stdout).jobs[0];
  if (counts[month === 0 ? 'created' : 'updated'] !== RECORDS)
    throw new Error(`month ${month}: ${JSON.stringify(counts)}`);
}

const delivery = statSync(file).size / 1e6;
const [all, dumps] = [megabytesIn(data), megabytesIn(join(data, 'exports'))];
console.log(`${MONTHS} refreshes of ${RECORDS} records, ${delivery.toFixed(1)} MB each, leave ${all.toFixed(0)} MB`);
for (const name of ['exports', 'state', 'archive', 'query']) {
  console.log(`  ${name}/: ${megabytesIn(join(data, name)).toFixed(1)} MB`);
}
reportRatio('without the dumps, its size to that of all deliveries', (all - dumps) / (delivery * (MONTHS + 1)));
