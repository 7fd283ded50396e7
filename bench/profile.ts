// `accession run` under a profile of ten ordinary rules, beside the same run with none, and then `reapply`. The
// arguments, if any, are MARC files to take the records from.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleRecords, writeMarcFile } from './parts/marc-files.ts';
import { type Measured, measureApp, newFolder, report, reportRatio } from './parts/measure.ts';

const RECORDS = 20_000;
const PAIRS = 5;

const PROFILE = String.raw`rules:
  - skip: a test record
    if: { 245$a: Test record }
  - drop: "650"
    where: { $2: bisacsh }
  - drop: 9XX
  - drop: 020$q
  - prefix: 856$u
    with: "https://proxy.example.edu/login?url="
  - set: 856$z
    to: Online access
  - replace: 245$h
    pattern: '\[electronic resource\]'
    with: "[online]"
  - copy: "001"
    to: 035$a
    as: "(Vendor){}"
  - move: "440"
    to: "490"
  - add: "949 __ $l online $t e-book"
`;

const file = join(newFolder(), 'records.mrc');
await writeMarcFile(file, await sampleRecords(process.argv.slice(2)), RECORDS);

async function measure(args: string[], status: string, data: string, profile?: string): Promise<Measured> {
  mkdirSync(join(data, 'config', 'sources'), { recursive: true });
  if (profile) writeFileSync(join(data, 'config', 'sources', 'default.yaml'), profile);
  const measured = await measureApp('cli', [...args, '--data', data, '--json']);
  const { counts } = JSON.parse(measured.stdout).jobs[0];
  if (counts[status] !== RECORDS) throw new Error(`expected ${RECORDS} ${status}, but got ${JSON.stringify(counts)}`);
  return measured;
}

const pairs: { plain: Measured; edited: Measured; data: string; ratio: number }[] = [];
while (pairs.length < PAIRS) {
  const data = newFolder();
  const plain = await measure(['run', file], 'created', newFolder());
  const edited = await measure(['run', file], 'created', data, PROFILE);
  pairs.push({ plain, edited, data, ratio: edited.seconds / plain.seconds });
}
const { plain, edited, data, ratio } = pairs.sort((a, b) => a.ratio - b.ratio)[(PAIRS - 1) / 2] as (typeof pairs)[0];
report(`accession run, ${RECORDS} records`, plain);
report('the same with ten rules', edited);
reportRatio('ratio', ratio);
report('reapply, with nothing to change', await measure(['reapply', 'default'], 'skipped', data));
const otherProxy = PROFILE.replace('proxy.', 'other.').replace('$l online', '$l web');
report('reapply, with a change to every record', await measure(['reapply', 'default'], 'updated', data, otherProxy));
