// Deliveries that only seem to hold all of a source. Each shows nine of its ten records.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { books, installation } from './accession.ts';

const record = (id, title) => `<record><header><identifier>oai:x:${id}</identifier></header><metadata>
  <record xmlns="http://www.loc.gov/MARC21/slim"><leader>00000nam a2200000 i 4500</leader><controlfield tag="001">${id}</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">${title}</subfield></datafield></record></metadata></record>`;
const page = (body) =>
  `<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>${body}</ListRecords></OAI-PMH>`;
const harvest = (count, end = '') =>
  page(Array.from({ length: count }, (_, n) => record(n, `Book ${n}`)).join('') + end);
const triple = (n) => `<http://example.org/${n}> <http://example.org/p> "x" .\n`;
const triples = (count) => Array.from({ length: count }, (_, n) => triple(n)).join('');

async function withNineOfTen(addTo: (folder: string) => void) {
  const accession = installation();
  await accession.run(accession.write('all.mrc', books(10)));
  mkdirSync(join(accession.cwd, 'parts'));
  accession.write('parts/1.mrc', books(9));
  addTo(join(accession.cwd, 'parts'));
  return accession;
}

test.each([
  [
    'an error page in place of an archive',
    (folder) => writeFileSync(join(folder, '2.mrc.gz'), '<html><body>404</body></html>'),
  ],
  ['a link', (folder) => symlinkSync('elsewhere', join(folder, '2.mrc'))],
])('an archive with %s deletes nothing', async (_, addTo) => {
  const { run, cwd } = await withNineOfTen(addTo);
  execFileSync('tar', ['-cf', 'parts.tar', 'parts'], { cwd });
  expect(await run('parts.tar', '--complete')).toMatchObject({ status: 1, counts: { rejected: 1, deleted: 0 } });
});

test.each([
  ['an unfinished upload', (folder) => writeFileSync(join(folder, '2.mrc.part'), '')],
  ['a broken link', (folder) => symlinkSync('elsewhere', join(folder, '2.mrc'))],
])('a folder with %s is refused', async (_, addTo) => {
  const { start } = await withNineOfTen(addTo);
  expect(await start('run', 'parts', '--together', '--complete')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('2.mrc'),
  });
});

test.each([
  [
    'a harvest that stopped early',
    harvest(10),
    harvest(9, '<resumptionToken completeListSize="10">abc</resumptionToken>'),
    0,
  ],
  ['a harvest that has its last page', harvest(10), harvest(9, '<resumptionToken completeListSize="9"/>\n'), 1],
  ['a line that runs into the next', triples(10), `${triples(8)}<http://example.org/8> <http://exa${triple(9)}`, 0],
])('after %s, so many are deleted', async (_, all, later, deleted) => {
  const { run, write } = installation();
  await run(write('all', all));
  expect(await run(write('later', later), '--complete')).toMatchObject({
    status: deleted ? 0 : 1,
    counts: { deleted },
  });
});

test('a harvested record that was rejected and mended is still deleted by its header', async () => {
  const { run, write } = installation();
  await run(write('a.xml', page(record(1, 'Edda'))));
  const { rejects } = await run(write('b.xml', page(record(2, 'Tom & Jerry') + record(1, 'Beowulf'))));
  const mended = readFileSync(rejects, 'utf8').replace('& ', '&amp; ');
  expect(await run(write('mended.xml', mended), '--allow', 'conflicts')).toMatchObject({
    counts: { created: 1, updated: 1 },
  });
  const gone = '<record><header status="deleted"><identifier>oai:x:2</identifier></header></record>';
  expect(await run(write('c.xml', page(gone)))).toMatchObject({ counts: { deleted: 1 } });
});
