// A user mends the rejects file, and runs the command that the summary prints.
import { readFileSync, writeFileSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { book, installation } from './accession.ts';
import { marcXml, mrk, titlesIn } from './deliveries.ts';

/** Runs a delivery, and gives its rejects file with the arguments of the printed command. */
async function rejectsOf({ start, cwd }, ...args) {
  const { status, stdout } = await start('run', ...args);
  expect(status, stdout).toBe(3);
  const words = /^ +accession run (.*)$/m.exec(stdout)[1].match(/'[^']*'|\S+/g);
  const printed = words.map((word) => word.replaceAll("'", ''));
  return { path: resolve(cwd, printed[0]), printed };
}

const mend = (path, from, to) => writeFileSync(path, readFileSync(path, 'latin1').replace(from, to), 'latin1');

test.each([
  ['.mrk', mrk],
  ['.xml', marcXml],
])('the rejects of a DELETE job in %s come in that format, and delete when they are mended', async (ending, record) => {
  const accession = installation();
  const { run, write } = accession;
  const place = ['--source', 'Vendor A', '--data', 'elsewhere'];
  await run(write('a.mrk', mrk(1, 'Tides') + mrk(2, 'Dunes')), ...place);
  const delivery = write(`gone${ending}`, record(1, 'Chemistry'));
  const { path, printed } = await rejectsOf(accession, delivery, '--operation', 'DELETE', ...place);
  expect(extname(path)).toBe(ending);

  mend(path, 'Chemistry', 'Tides');
  const { status, counts, dumps } = await run(...printed);
  expect([status, counts.deleted, titlesIn(dumps)]).toEqual([0, 1, ['Dunes']]);
});

test('the rejects of a complete delivery are not run as one', async () => {
  const accession = installation();
  await accession.run(accession.write('a.mrk', mrk(1, 'Tides') + mrk(2, 'Dunes')));
  const delivery = accession.write('b.mrk', mrk(1, 'Tides') + mrk(2, 'Chemistry'));
  const { path, printed } = await rejectsOf(accession, delivery, '--complete', '--allow', 'deletions');
  mend(path, 'Chemistry', 'Dunes, mended');
  expect(titlesIn((await accession.run(...printed)).dumps)).toEqual(['Dunes, mended', 'Tides']);
});

/** "Война и мир" in windows-1251, in place of a title of the same length. */
const inCyrillic = (record) =>
  Buffer.from(
    Buffer.from(record).toString('latin1').replace('XXXXXXXXXXX', '\xc2\xee\xe9\xed\xe0 \xe8 \xec\xe8\xf0'),
    'latin1',
  );

test.each([
  ['ISO 2709', book],
  ['.mrk', mrk],
  ['MARCXML', marcXml],
])('--encoding reads %s whose label is wrong, and the rejects keep their letters', async (_, record) => {
  const accession = installation();
  const { run, start, write } = accession;
  await run(write('a.mrk', mrk('old', 'Tides')));
  const delivery = write('b', inCyrillic(record('old', 'XXXXXXXXXXX')));
  const { path, printed } = await rejectsOf(accession, delivery, '--encoding', 'windows-1251');
  mend(path, 'old', 'new');
  expect(titlesIn((await run(...printed)).dumps)).toEqual(['Tides', 'Война и мир']);
  expect(await start('run', delivery, '--encoding', 'klingon')).toMatchObject({ status: 2 });
});
