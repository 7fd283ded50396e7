import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { olderEditions } from '../../src/files/editions.ts';
import { during, libraryWith, put, SETTLING } from '../library.ts';
import { startWebServer } from '../web-server.ts';

async function completeSource() {
  const site = await startWebServer();
  const files = [{ name: '*.csv', deletes: { column: 1 } }];
  return {
    site,
    folder: site.folder,
    ...(await libraryWith({ complete: true, files, fetch: { url: site.url, links: '*' } })),
  };
}

test('when one file has changed, the delivery has them all, and only that one is downloaded', async () => {
  const { site, folder, fetch } = await completeSource();
  for (const name of ['a.mrc', 'b.mrc', 'c.mrc']) put(folder, name, name);
  expect((await fetch()).got).toEqual(['a.mrc+b.mrc+c.mrc (complete)']);
  put(folder, 'b.mrc', 'b.mrc', 2);
  rmSync(join(folder, 'c.mrc'));
  expect((await fetch()).got).toEqual([]);

  put(folder, 'a.mrc', 'changed', 3);
  site.requests.length = 0;
  const { got, texts, paths } = await fetch();
  expect([got, texts]).toEqual([['b.mrc+a.mrc (complete)'], ['b.mrc', 'changed']]);
  expect(site.requests.filter(({ method, path }) => method === 'GET' && path !== '/').map(({ path }) => path)).toEqual([
    '/a.mrc',
  ]);

  writeFileSync(paths[0], 'someone has edited our copy');
  put(folder, 'a.mrc', 'changed again', 4);
  expect((await fetch()).texts).toEqual(['b.mrc', 'changed again']);
});

test('a new list of deletions goes alone, and keeps its place among files that are delivered again', async () => {
  const { folder, fetch } = await completeSource();
  for (const [index, name] of ['old.csv', 'a.mrc', 'b.mrc'].entries()) put(folder, name, name, index + 1);
  expect((await fetch()).got).toEqual(['old.csv', 'a.mrc+b.mrc (complete)']);
  put(folder, 'new.csv', '7', 4);
  expect((await fetch()).got).toEqual(['new.csv']);
  put(folder, 'b.mrc', 'changed', 5);
  expect((await fetch()).got).toEqual(['a.mrc+new.csv+b.mrc (complete)']);
  put(folder, 'a.mrc', 'changed', 6);
  expect((await fetch()).got).toEqual(['b.mrc+a.mrc (complete)']);
  expect((await fetch()).got).toEqual([]);
});

test.each([
  ['a file grows', SETTLING, (folder) => appendFileSync(join(folder, 'b.mrc'), 'more'), 'b.mrc'],
  ['a file goes', SETTLING, (folder) => rmSync(join(folder, 'b.mrc')), 'b.mrc'],
  [
    'an upload is under way',
    () => true,
    (folder) => writeFileSync(join(folder, 'c.mrc.filepart'), 'c'),
    'c.mrc.filepart',
  ],
  [
    'a file comes during the downloads',
    (doing) => doing === 'downloading b.mrc',
    (folder) => put(folder, 'c.mrc', 'c'),
    'c.mrc',
  ],
])('all wait while %s', async (_, step, change, name) => {
  const { folder, fetch } = await completeSource();
  for (const file of ['a.mrc', 'b.mrc']) put(folder, file, file);
  expect(await fetch(during(step, () => change(folder)))).toMatchObject({
    got: [],
    waiting: [name],
    failure: undefined,
  });
});

test('a part that is empty or cannot be had fails the whole', async () => {
  const { site, folder, fetch } = await completeSource();
  put(folder, 'a.mrc', 'a');
  put(folder, 'b.mrc', '');
  expect(await fetch()).toMatchObject({ got: [], failure: expect.stringContaining('b.mrc is empty') });
  site.answer = ({ url }, response) => url === '/b.mrc' && response.writeHead(404).end();
  expect(await fetch()).toMatchObject({ got: [], failure: expect.stringContaining('b.mrc answered with status 404') });
});

test('of dated editions, only the newest is the delivery', async () => {
  const { folder, fetch } = await completeSource();
  put(folder, 'all-2026-01.mrc', 'January', 1);
  put(folder, 'all-2026-02.mrc', 'February', 2);
  expect((await fetch()).texts).toEqual(['February']);
  put(folder, 'all-2026-03.mrc', 'March', 2);
  expect((await fetch()).texts).toEqual(['March']);
  rmSync(join(folder, 'all-2026-03.mrc'));
  expect((await fetch()).got).toEqual([]);
});

test('parts whose numbers look like months stay together', async () => {
  const { folder, fetch } = await completeSource();
  for (const part of ['01', '02']) put(folder, `books_2026_${part}.mrc`, part);
  expect((await fetch()).texts).toEqual(['01', '02']);
  put(folder, 'books_2026_02.mrc', 'changed', 9);
  expect((await fetch()).texts).toEqual(['01', 'changed']);
});

test.each([
  ['ebooks-2025.mrc ebooks-2026.mrc part1.mrc part2.mrc', ''],
  ['books_20260105.mrc books_20260205.mrc serials_20260105.mrc', 'books_20260105.mrc'],
  ['202601-1.mrc 202601-2.mrc 202602-1.mrc', '202601-1.mrc 202601-2.mrc'],
  ['20260105-1.mrc 20260106-2.mrc', ''],
  ['a20260105T0500.mrc a20260105T0900.mrc 9780202601012.mrc 9780202602012.mrc', 'a20260105T0500.mrc'],
])('among %s, the older editions are "%s"', (names, older) => {
  const files = names.split(' ').map((name, day) => ({ name, modifiedAt: day * 86_400_000, seen: undefined }));
  expect([...olderEditions(files)].map(({ name }) => name).join(' ')).toBe(older);
});
