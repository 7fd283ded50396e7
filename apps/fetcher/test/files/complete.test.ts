import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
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
