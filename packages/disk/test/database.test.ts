import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UsageError } from '@accession/config';
import { eventually, runScript, temporaryFolder } from '@accession/testing';
import { expect, onTestFinished, test } from 'vitest';
import { Database, openStore } from '../src/index.ts';

const otherProcess = fileURLToPath(new URL('other-process.ts', import.meta.url));

async function open(path = join(temporaryFolder(), 'state', 'tally.sqlite'), version = 1, migrations = []) {
  const store = await openStore(path, { name: 'the tally', version, schema: 'CREATE TABLE marks (mark)', migrations });
  onTestFinished(() => store.close());
  return store;
}

test('a store of a newer format is refused by name, and left as it is', async () => {
  const path = join(temporaryFolder(), 'tally.sqlite');
  (await open(path, 2)).close();
  const before = readFileSync(path);
  const reason = 'has format version 2, and this release of Accession reads up to version 1: upgrade Accession';
  await expect(open(path, 1)).rejects.toThrow(new UsageError(`the tally in ${path} ${reason}`));
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('a file that is no store is named', async () => {
  const path = join(temporaryFolder(), 'tally.sqlite');
  writeFileSync(path, 'not a database, but long enough to have a header');
  await expect(open(path)).rejects.toThrow(`the tally in ${path} cannot be opened`);
});

test('a store that cannot be made is named', async () => {
  const folder = temporaryFolder();
  await expect(open(folder)).rejects.toThrow(`the tally in ${folder} cannot be opened`);
});

test('several processes make and write a new store together', async () => {
  const folder = temporaryFolder();
  const others = [1, 2, 3, 4].map(() => runScript(otherProcess, ['mark new stores', folder]));
  await eventually(() => others.every((other) => other.stdout() !== ''));
  writeFileSync(join(folder, 'go'), '');
  for (const other of others) expect(await other).toMatchObject({ status: 0, stderr: '' });
  for (let number = 0; number < 20; number++) {
    expect((await open(join(folder, `${number}.sqlite`))).all('SELECT mark FROM marks')).toEqual([[0], [1], [2], [3]]);
  }
});

test('kill -9 keeps what was committed, and nothing else', async () => {
  const folder = temporaryFolder();
  expect(await runScript(otherProcess, ['die in a transaction', folder])).toMatchObject({ signal: 'SIGKILL' });
  expect((await open(join(folder, 'tally.sqlite'))).all('SELECT mark FROM marks')).toEqual([['committed']]);
});

test('a transaction that throws leaves nothing, and the store works on', async () => {
  const store = await open();
  const failing = () => {
    store.run('INSERT INTO marks VALUES (1)');
    store.run('INSERT INTO nowhere VALUES (1)');
  };
  expect(() => store.transaction(failing)).toThrow('no such table');
  expect(store.transaction(() => store.run('INSERT INTO marks VALUES (2)'))).toBe(1);
  expect(store.all('SELECT mark FROM marks')).toEqual([[2]]);
});

test('values come back as they went in, from one row or from many', async () => {
  const store = await open();
  const part = Buffer.from([9, 0, 255, 9]).subarray(1, 3);
  for (const value of ['', 'Väinämöinen 𝄞', 0, -1.5, Number.MAX_SAFE_INTEGER, null, Buffer.alloc(0), part]) {
    expect(store.get('SELECT ?', value)).toEqual([value]);
    expect(store.all('SELECT ?', value)).toEqual([[value]]);
  }
  expect(store.get('SELECT mark FROM marks')).toBeUndefined();
});

test('a query that failed takes new values the next time', async () => {
  const store = await open();
  expect(() => store.get('SELECT json(?)', '{')).toThrow('malformed JSON');
  expect(store.get('SELECT json(?)', '{}')).toEqual(['{}']);
});

test('text that holds NUL is refused, not cut short', async () => {
  const store = await open();
  expect(() => store.run('INSERT INTO marks VALUES (?)', 'a\0b')).toThrow('NUL');
});

test('SQLite is past the versions that can lose a commit when several processes write', async () => {
  const [major, minor, patch] = (await open()).get('SELECT sqlite_version()')[0].split('.').map(Number);
  expect(major * 1e6 + minor * 1e3 + patch).toBeGreaterThan(3_051_002);
});

test('commits are flushed in full, also on macOS', async () => {
  const store = await open();
  expect([store.get('PRAGMA synchronous'), store.get('PRAGMA fullfsync')]).toEqual([[2], [1]]);
});

test("after a clean close, a copy of the store's one file is whole", async () => {
  const folder = temporaryFolder();
  const store = await open(join(folder, 'tally.sqlite'));
  store.run('INSERT INTO marks VALUES (1)');
  store.close();
  copyFileSync(join(folder, 'tally.sqlite'), join(folder, 'copy.sqlite'));
  expect((await open(join(folder, 'copy.sqlite'))).all('SELECT mark FROM marks')).toEqual([[1]]);
});

test('a store of an earlier format is migrated once, and a migration that fails leaves it as it was', async () => {
  const path = join(temporaryFolder(), 'tally.sqlite');
  (await open(path)).run('INSERT INTO marks VALUES (1)');
  const double = (store) => store.run('UPDATE marks SET mark = 2 * mark');
  const fail = (store) => store.run('INSERT INTO nowhere VALUES (1)');

  await expect(open(path, 3, [double, fail])).rejects.toThrow('no such table');
  expect((await open(path, 1)).all('SELECT mark FROM marks')).toEqual([[1]]);
  await open(path, 2, [double]);
  await Promise.all([open(path, 3, [double, double]), open(path, 3, [double, double])]);
  expect((await open(path, 3)).all('SELECT mark FROM marks')).toEqual([[4]]);
});

test('a migrated store opens although there is no room to compact it', async () => {
  const path = join(temporaryFolder(), 'tally.sqlite');
  const old = new Database(path);
  old.exec('PRAGMA user_version = 1; CREATE TABLE marks (mark); INSERT INTO marks VALUES (1)');
  old.close();
  // Compacting adds the page that `auto_vacuum` needs, and SQLite answers this limit as it does a full disk.
  const fillDisk = (store) => store.exec(`PRAGMA max_page_count = ${store.get('PRAGMA page_count')[0]}`);
  const store = await open(path, 2, [fillDisk]);
  expect([store.get('PRAGMA auto_vacuum'), store.all('SELECT mark FROM marks')]).toEqual([[0], [[1]]]);
});
