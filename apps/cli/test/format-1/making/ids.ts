/* Keeps a small data folder with each form of id that the released program gave. Call it with a built checkout of that. */
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { keep, keepFolder } from '../kept-files.ts';
import { released } from './released.ts';

const record = (type, ...fields) => `=LDR  00000n${type} a2200000 i 4500\n=${fields.join('\n=')}\n\n`;
const RECORDS = [
  record('am', '001  1', '245  00$aTides'),
  record('am', '001  2', '003  GPO', '245  00$aDunes'),
  record('am', '001  3', '245  00$aReefs'),
  record('am', '001  3', '003  GPO', '245  00$aReefs'),
  record('x ', '001  4', '004  1', '852  0\\$bmain'),
  record('z ', '001  5', '003  DLC', '150  \\\\$aLighthouses'),
  record('am', '020  \\\\$a9780000000002', '245  00$aHarbours'),
  record('am', '035  \\\\$a(OCoLC)7', '245  00$aBeacons'),
  record('am', '245  00$aPiers'),
];

const { cwd, json } = released(resolve(process.argv[2]));
writeFileSync(join(cwd, 'held.mrk'), RECORDS.join(''));
const [{ id }] = (await json('run', 'held.mrk')).jobs;
keep('ids', 'printed.json', JSON.stringify(await json('outcomes', id)));
keepFolder('ids', cwd);
