import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { eventually, runScript, temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { isDeadProcess, openScratchDatabase, removeDeadPartFiles, writeWhole } from '../src/index.ts';

const otherProcess = fileURLToPath(new URL('other-process.ts', import.meta.url));

test('kill -9 during a write leaves the old file whole, and the half is removed only once its writer is dead', async () => {
  const folder = join(temporaryFolder(), 'exports');
  await writeWhole(join(folder, 'dump.ttl'), 'the old dump');
  const writer = runScript(otherProcess, ['stop in a write', folder]);
  await eventually(() => writer.stdout() !== '');
  await removeDeadPartFiles(folder);
  expect(readdirSync(folder)).toHaveLength(2);

  await writer.kill();
  expect(readFileSync(join(folder, 'dump.ttl'), 'utf8')).toBe('the old dump');
  await removeDeadPartFiles(folder);
  expect(readdirSync(folder)).toEqual(['dump.ttl']);
});

test('a write whose content fails leaves nothing', async () => {
  const folder = temporaryFolder();
  async function* failing() {
    yield 'a beginning';
    throw new Error('the store went away');
  }
  await expect(writeWhole(join(folder, 'dump.ttl'), failing())).rejects.toThrow('the store went away');
  expect(readdirSync(folder)).toEqual([]);
});

test("another machine's half-written file is removed after a day, and a user's never", async () => {
  const folder = temporaryFolder();
  const hoursOld = { '.accession-elsewhere-1-a.part': 23, '.accession-elsewhere-2-b.part': 25, 'upload.zip.part': 99 };
  for (const [name, hours] of Object.entries(hoursOld)) {
    const changed = new Date(Date.now() - hours * 3_600_000);
    writeFileSync(join(folder, name), '');
    utimesSync(join(folder, name), changed, changed);
  }
  await removeDeadPartFiles(folder);
  expect(readdirSync(folder).sort()).toEqual(['.accession-elsewhere-1-a.part', 'upload.zip.part']);
});

test('a process is dead once it is killed, and leaves no scratch file', async () => {
  const folder = temporaryFolder();
  const other = runScript(otherProcess, ['stop with a scratch file', folder]);
  const name = await eventually(() => other.stdout().trim() || false);
  expect(isDeadProcess(name)).toBe(false);
  await other.kill();
  expect(isDeadProcess(name)).toBe(true);
  expect(isDeadProcess(`elsewhere-${other.pid}`)).toBe(false);
  expect(readdirSync(folder)).toEqual([]);
});

test('a scratch database holds more than its cache, without a name', async () => {
  const folder = temporaryFolder();
  const database = await openScratchDatabase(folder, 'CREATE TABLE spilled (bytes)');
  for (let row = 0; row < 20; row++) database.run('INSERT INTO spilled VALUES (?)', Buffer.alloc(1_000_000));
  expect(database.get('SELECT sum(length(bytes)) FROM spilled')).toEqual([20_000_000]);
  expect(readdirSync(folder)).toEqual([]);
  database.close();
});

test('a scratch database that finds no room for its tables leaves no file', async () => {
  const folder = temporaryFolder();
  const opening = openScratchDatabase(folder, 'PRAGMA max_page_count = 1; CREATE TABLE numbers (number)');
  await expect(opening).rejects.toThrow('full');
  expect(readdirSync(folder)).toEqual([]);
});
