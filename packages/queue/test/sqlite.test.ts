import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '@accession/disk';
import { temporaryFolder } from '@accession/testing';
import { expect, onTestFinished, test } from 'vitest';
import { openQueue } from '../src/index.ts';
import { queueContract } from './contract.ts';
import { drain, numbered, numbersOf, opening } from './messages.ts';

async function openIn(folder) {
  const queue = await openQueue({ ACCESSION_DATA: folder }, opening());
  onTestFinished(() => queue.close());
  return queue;
}

queueContract(async () => {
  const folder = temporaryFolder();
  return { name: 'CREATE.job', open: () => openIn(folder) };
});

test('the waiting messages of format 1 keep their queue, order and content, and new ones follow them', async () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, 'state'));
  const old = new Database(join(folder, 'state', 'queue.sqlite'));
  // The schema of the released program. The messages before number 7 have been acknowledged.
  old.exec(`PRAGMA journal_mode = WAL; PRAGMA user_version = 1;
    CREATE TABLE queues (
      number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, consumers INTEGER NOT NULL DEFAULT 0);
    CREATE TABLE messages (
      number INTEGER PRIMARY KEY AUTOINCREMENT, queue INTEGER NOT NULL REFERENCES queues ON DELETE CASCADE,
      id TEXT, headers TEXT NOT NULL, body BLOB NOT NULL);
    INSERT INTO queues VALUES (1, 'begun', 1), (2, 'new', 0), (3, 'empty', 0);
    INSERT INTO messages VALUES
      (7, 1, '007', '{"sequence":7,"name":"Väinö \\"V\\""}', x'00ff00'), (8, 2, NULL, '{}', x'61'), (9, 1, '9', '{}', x'')`);
  old.close();

  const queue = await openIn(folder);
  expect(await Promise.all(['begun', 'new', 'empty'].map((name) => queue.depth(name)))).toEqual([2, 1, 0]);
  await queue.send('begun', [{ id: '10', headers: {}, body: Buffer.from('late') }]);
  expect(await drain(queue, 'begun')).toEqual([
    { id: '007', headers: { sequence: 7, name: 'Väinö "V"' }, body: Buffer.from([0, 255, 0]), redelivered: true },
    { id: '9', headers: {}, body: Buffer.alloc(0), redelivered: true },
    { id: '10', headers: {}, body: Buffer.from('late'), redelivered: true },
  ]);
  expect(await drain(queue, 'new')).toEqual([{ headers: {}, body: Buffer.from('a'), redelivered: false }]);
  expect(await queue.removeIfEmpty('begun')).toBe(true);
});

test('a consumer that was overtaken in the middle of a row acknowledges nothing that it has not taken', async () => {
  const queue = await openIn(temporaryFolder());
  const size = { messages: 2, bytes: 1000 };
  await queue.declare('job');
  await queue.send('job', numbered(5));
  const frozen = await queue.consume('job', size);
  await frozen.take();
  const later = await queue.consume('job', { ...size, messages: 3 });
  await later.take();
  await later.acknowledge();
  await frozen.acknowledge();
  expect(numbersOf(await drain(queue, 'job'))).toEqual([3, 4]);
});
