import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { partPathFor } from '@accession/disk';
import { temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { storageContract } from './contract.ts';
import { open } from './open-storage.ts';

storageContract(async () => {
  const folder = join(temporaryFolder(), 'new');
  return () => open({ folder });
});

test('opening and reading make no folder', async () => {
  const folder = join(temporaryFolder(), 'new');
  await (await open({ folder })).readStart('a.json', 1);
  expect(existsSync(folder)).toBe(false);
});

test("a dead process's part files are removed, and a living one's stay", async () => {
  const folder = temporaryFolder();
  const living = partPathFor(folder);
  writeFileSync(living, '');
  writeFileSync(living.replace(`-${process.pid}-`, `-${spawnSync('true').pid}-`), '');
  await open({ folder });
  expect(readdirSync(folder).map((name) => join(folder, name))).toEqual([living]);
});

test('a write that fails leaves no part file', async () => {
  const folder = temporaryFolder();
  const files = ['a.json', 'a.json/b.json', 'c.json'].map((key) => ({ key, content: '' }));
  await expect((await open({ folder })).writeAll(files)).rejects.toThrow('a.json');
  expect(readdirSync(folder).filter((name) => name.endsWith('.part'))).toEqual([]);
});
