// The released program wrote this store and printed these ids: see format-1/making/ids.ts.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installation } from './accession.ts';
import { mrk, outcomesOf } from './deliveries.ts';
import { kept, restoreFolder } from './format-1/kept-files.ts';

const IDS = JSON.parse(kept('ids', 'printed.json')).outcomes.map(({ id }) => id);

function restored() {
  const accession = installation();
  restoreFolder('ids', accession.cwd);
  const load = async (text) => outcomesOf(accession, await accession.run(accession.write('new.mrk', text)));
  return { ...accession, load, held: readFileSync(join(accession.cwd, 'held.mrk'), 'utf8').split(/(?<=\n\n)/) };
}

test('each record that format 1 stored is found, and keeps its id', async () => {
  const { load, held, json } = restored();
  // Two of them are one record by now, and nothing but its content identifies the last.
  const [tides, dunes, , , holdings, authority, harbours, beacons, piers] = held;
  const noted = [tides, dunes, holdings, authority, harbours, beacons].map(
    (text) => `${text.trim()}\n=500  \\\\$aNew\n\n`,
  );
  expect(await load([...noted, piers].join(''))).toEqual([
    ...[0, 1, 4, 5, 6, 7].map((index) => `updated ${IDS[index]}`),
    `skipped ${IDS[8]}`,
  ]);
  expect(await json('check')).toMatchObject({ status: 0, records: IDS.length });
});

test('003 may come and go, and a book does not take the place of holdings that have its id', async () => {
  const { load, json } = restored();
  expect(await load(mrk(1, 'Tides', { agency: 'GPO' }) + mrk(2, 'Dunes') + mrk(4, 'Chemistry'))).toEqual([
    'updated 1',
    'updated (GPO)2',
    expect.stringMatching(/^created (?!4$)/),
  ]);
  expect(await json('check')).toMatchObject({ status: 0, records: IDS.length + 1 });
});

test('check lists a record that is held twice, and the exact id then picks which one is deleted', async () => {
  const { load, json, start } = restored();
  const { status, pairs } = await json('check');
  expect([status, pairs.map(({ source, ids }) => [source, ...ids.sort()])]).toEqual([0, [['default', '(GPO)3', '3']]]);
  expect((await start('check')).stdout).toMatch(/\(GPO\)3.*may be one record/);

  expect(await load(mrk(3, 'Reefs, revised', { agency: 'GPO' }))).toEqual(['updated (GPO)3']);
  expect(await load(mrk(3, 'Reefs', { type: 'dam' }))).toEqual(['deleted 3']);
  expect(await json('check')).toMatchObject({ status: 0, pairs: [] });
});
