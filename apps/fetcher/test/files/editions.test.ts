import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { books } from '../../../cli/test/accession.ts';
import { successorsByName } from '../../src/files/editions.ts';
import { libraryWith, put } from '../library.ts';
import { startWebServer } from '../web-server.ts';

/** `publish` adds files a day after the last, fetches, and gives the names in the delivery or else the failure. */
async function completeSource() {
  const site = await startWebServer();
  const library = await libraryWith({ complete: true, fetch: { url: site.url, links: '*' } });
  let day = 0;
  const publish = async (files, options = {}) => {
    day += 1;
    for (const [name, content] of Object.entries(files)) put(site.folder, name, content, day);
    const { got, failure } = await library.fetch(options);
    return failure ?? got.join().replace(' (complete)', '');
  };
  return { site, publish, library };
}

const turtle = (ids) => ids.map((id) => `<urn:${id}> <urn:title> "Book" .\n`).join('');

test.each([
  ['MARC', books(10), books(10, 2)],
  ['packed MARC', gzipSync(books(5000)), gzipSync(books(5000, 1500))],
  ['RDF', turtle([1, 2, 3]), turtle([2, 3, 4])],
])('an edition in %s is left out, since the next has most of its records', async (_, january, february) => {
  const { site, publish } = await completeSource();
  expect(await publish({ 'all-2026-01': january, 'all-2026-02': february })).toBe('all-2026-02');
  site.requests.length = 0;
  expect(await publish({ 'all-2026-03': february })).toBe('all-2026-03');
  expect(site.requests.filter(({ method }) => method === 'GET').map(({ path }) => path)).not.toContain('/all-2026-01');
});

test('dated files that add to each other stay together', async () => {
  const { publish } = await completeSource();
  await publish({ 'b_2026_01.mrc': books(2) });
  expect(await publish({ 'b_2026_02.mrc': books(20, 3) })).toBe('b_2026_01.mrc+b_2026_02.mrc');
});

test('a numbered part stays until the next edition has its records', async () => {
  const { publish } = await completeSource();
  await publish({ '202601-1.mrc': books(20), '202601-2.mrc': books(2, 21), '202601-3.mrc': books(2, 23) });
  expect(await publish({ '202602-1.mrc': books(20) })).toBe('202601-2.mrc+202601-3.mrc+202602-1.mrc');
  expect(await publish({ '202602-2.mrc': books(4, 21) })).toBe('202602-1.mrc+202602-2.mrc');
});

test('a file that may be an edition or a part fails the fetch, unless deletions are allowed', async () => {
  const { publish } = await completeSource();
  await publish({ 'a-202601.mrc': books(10) });
  expect(await publish({ 'a-202602.mrc': books(10, 8) })).toMatch(/30% of the records in a-202601\.mrc/);
  expect(await publish({}, { allow: ['deletions'] })).toBe('a-202602.mrc');
});

test('a collection is not taken for an edition of another that has nearly all its records', async () => {
  const { publish } = await completeSource();
  await publish({ 'list12-202601.mrc': books(10) });
  expect(await publish({ 'list34-202602.mrc': books(50, 2) })).toMatch(/90% of the records in list12-202601\.mrc/);
});

test('an edition counts again once the vendor has withdrawn the next', async () => {
  const { site, publish } = await completeSource();
  await publish({ 'a-202601.mrc': books(2), 'other.mrc': books(20, 3) });
  await publish({ 'a-202602.mrc': books(2) });
  rmSync(join(site.folder, 'a-202602.mrc'));
  expect(await publish({ 'other.mrc': books(21, 3) })).toBe('a-202601.mrc+other.mrc');
});

test.each([
  ['ebooks-2025.mrc ebooks-2026.mrc part1.mrc part2.mrc', ''],
  ['books_20260105.mrc books_20260205.mrc serials_20260105.mrc', 'books_20260105.mrc'],
  ['202601-1.mrc 202601-2.mrc 202602-1.mrc', '202601-1.mrc 202601-2.mrc'],
  ['a20260105T0500.mrc a20260105T0900.mrc 9780202601012.mrc 9780202602012.mrc', 'a20260105T0500.mrc'],
])('among %s, these are compared with later files: "%s"', (names, compared) => {
  const successors = successorsByName(names.split(' ').map((name) => ({ name })));
  expect([...successors.keys()].map(({ name }) => name).join(' ')).toBe(compared);
});

test('files with no date in their names stay together, with a warning where they look like editions', async () => {
  const { publish, library } = await completeSource();
  const warnings = [];
  const log = { ...library.adapters.log, warn: (text) => warnings.push(text), child: () => log };
  library.adapters.log = log;
  await publish({ 'all-jan.mrc': books(10), 'part1.mrc': books(5, 100), 'part2.mrc': books(5, 105) });
  expect(warnings).toEqual([]);
  expect(await publish({ 'all-feb.mrc': books(10, 2) })).toBe('all-jan.mrc+part1.mrc+part2.mrc+all-feb.mrc');
  expect(warnings).toEqual([expect.stringContaining('all-feb.mrc has 90% of the records in all-jan.mrc')]);
});
