import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { UsageError } from '@accession/config';
import { expect, test } from 'vitest';
import { findDeliveries } from '../../src/index.ts';
import { folderWith } from './folders.ts';

const withNames = (...names: string[]) => folderWith(Object.fromEntries(names.map((name) => [name, ''])));
const found = async (folder: string, options = {}) =>
  (await findDeliveries([folder], options)).map((path) => relative(folder, path));

test('a folder is walked by name, passing over what is done, unfinished or hidden', async () => {
  const folder = withNames('b.zip', 'a/z.tar', 'c.zip.done', 'd.part', 'e.filepart', '.f.zip', '.git/g', 'h.mrc');
  expect(await found(folder)).toEqual(['a/z.tar', 'b.zip', 'h.mrc']);
});

test('files come as they are given, each once', async () => {
  const folder = withNames('a.zip', 'b.zip', 'c.zip.done');
  const [a, b, c] = ['a.zip', 'b.zip', 'c.zip.done'].map((name) => join(folder, name));
  expect(await findDeliveries([c, b, folder])).toEqual([c, b, a]);
});

test.each([
  ['*.zip', ['a.zip']],
  ['**/*.zip', ['a.zip', 'x/y/c.zip']],
  ['*.{zip,tar}', ['a.zip', 'b.tar']],
  ['[!a].*', ['b.tar']],
])('the filter %s', async (filter, expected) => {
  expect(await found(withNames('a.zip', 'b.tar', 'x/y/c.zip'), { filter })).toEqual(expected);
});

test("a data folder's output is passed over, but not its inbox, nor a vendor's folder of the same name", async () => {
  const output = ['state/jobs.sqlite', 'exports/a.ttl', 'rejects/a.mrc', 'archive/a.json', 'query/a.json'];
  const folder = withNames(...output.map((name) => `data/${name}`), 'data/inbox/a.zip', 'exports/b.zip');
  expect(await found(folder)).toEqual(['data/inbox/a.zip', 'exports/b.zip']);
  expect(await found(join(folder, 'data/rejects'))).toEqual(['a.mrc']);
});

test('the data folder in use is known without stores in it', async () => {
  const folder = withNames('exports/a.ttl', 'a.zip');
  expect(await found(folder, { data: folder })).toEqual(['a.zip']);
});

test('links are followed, but not in a circle', async () => {
  const folder = withNames('a.zip');
  symlinkSync(folder, join(folder, 'circle'));
  symlinkSync('itself', join(folder, 'itself'));
  symlinkSync(withNames('b.zip'), join(folder, 'other'));
  expect(await found(folder)).toEqual(['a.zip', 'other/b.zip']);
});

test('a path that does not exist is an error that names it', async () => {
  const path = join(withNames(), 'missing.zip');
  await expect(findDeliveries([path])).rejects.toEqual(new UsageError(`${path}: there is no such file or folder`));
});
