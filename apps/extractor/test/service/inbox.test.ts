import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '@accession/config';
import { silentLogger } from '@accession/logger';
import { openQueue } from '@accession/queue';
import { openJobStore } from '@accession/stores';
import { eventually, temporaryFolder } from '@accession/testing';
import { Uploads } from '@accession/uploads';
import { expect, onTestFinished, test, vi } from 'vitest';
import { extractorSettings, requestFor, watchUploads } from '../../src/index.ts';

test.each([
  ['inbox/a.zip', { source: 'default' }],
  ['inbox/vendor/a.zip', { source: 'vendor' }],
  ['inbox/vendor/march/a.zip', { source: 'vendor' }],
  ['inbox/vendor/complete/a.zip', { source: 'vendor', complete: true }],
  ['inbox/vendor/Delete/march/a.zip', { source: 'vendor', operation: 'DELETE' }],
  ['inbox/vendor/delete/2026 deletes/a.zip', { source: 'vendor', operation: 'DELETE' }],
  ['inbox/Del Rey/Business Source Complete/a.zip', { source: 'Del Rey' }],
  ['inbox/vendor/delete', { source: 'vendor' }],
  ['delete/a.zip', { source: 'default' }],
])('%s asks for %j', (path, request) => {
  const plain = { operation: 'UPSERT', complete: false };
  expect(requestFor(`/data/${path}`, '/data/inbox', {})).toMatchObject({ ...plain, ...request });
});

test.each([
  ['delete/a.zip', {}, 'names no source'],
  ['Deletions/a.zip', {}, 'names no source'],
  ['vendor/deletes/a.zip', {}, 'move it to inbox/vendor/delete/'],
  ['vendor/2026/delete/a.zip', {}, 'move it to inbox/vendor/delete/'],
  ['vendor/march_withdrawn/a.zip', {}, 'move it to inbox/vendor/delete/'],
  ['vendor/complete/delete/a.zip', {}, 'move it to inbox/vendor/delete/'],
  ['vendor/march/complete/a.zip', {}, 'move it to inbox/vendor/complete/'],
  ['vendor/complete-2026/a.zip', {}, 'move it to inbox/vendor/complete/'],
  ['vendor/complete/a.zip', { operation: 'CREATE' }, 'cannot go with CREATE'],
  ['vendor/delete/a.zip', { target: 'record-load-api', operation: 'UPDATE' }, 'cannot delete'],
])('inbox/%s is refused under %j', (path, asked, message) => {
  expect(() => requestFor(`/data/inbox/${path}`, '/data/inbox', asked)).toThrow(message);
});

async function withUploads() {
  const data = temporaryFolder();
  const settings = readSettings(extractorSettings, [{ ACCESSION_DATA: data }]);
  const opening = { log: silentLogger, signal: new AbortController().signal, patienceMs: 0 };
  const [jobs, queue] = [await openJobStore(settings, opening), await openQueue(settings, opening)];
  onTestFinished(() => jobs.close().then(() => queue.close()));
  const uploads = new Uploads(data);
  return {
    jobs,
    uploads,
    receiptFile: (id) => join(data, 'inbox', '.uploads', id, 'receipt.json'),
    add: async (text, source = 'vendor') =>
      (await uploads.add({ name: 'a.ttl', source, operation: 'UPSERT' }, [text])).id,
    /** Runs two extractors until the uploads have their receipts. */
    async take(ids, extractors = [1, 2]) {
      const stop = new AbortController();
      const watching = extractors.map(() => watchUploads({ jobs, queue, log: silentLogger }, settings, stop));
      for (const id of ids) await eventually(async () => (await uploads.receiptOf(id)) !== undefined);
      stop.abort();
      await Promise.all(watching);
    },
  };
}

test('an upload, good or bad, gives one job: with two extractors, and after a crash before its receipt', async () => {
  const { jobs, uploads, add, take, receiptFile } = await withUploads();
  const ids = [await add('<urn:a> <urn:b> "c" .'), await add('%PDF-1.4')];
  await take(ids);
  for (const id of ids) rmSync(receiptFile(id));
  await take(ids);
  expect(await jobs.list()).toHaveLength(2);
  expect(await Promise.all(ids.map((id) => jobs.get(id)))).toMatchObject([{ total: 1 }, { state: 'ERROR' }]);
  expect(await uploads.receiptOf(ids[0])).toEqual({ job: ids[0], repeat: false });
});

/** Each is a second younger than the one before. */
async function addInOrder(add, ...sources) {
  onTestFinished(() => void vi.useRealTimers());
  const ids = [];
  for (const source of sources) {
    vi.setSystemTime(Date.now() + 1000);
    ids.push(await add(`<urn:a> <urn:b> "${ids.length}" .`, source));
  }
  vi.useRealTimers();
  return ids;
}

test('an upload that meets a fault is not passed by a later one of its source', async () => {
  const { jobs, add, take } = await withUploads();
  const [, , other] = await addInOrder(add, 'vendor', 'vendor', 'other');
  vi.spyOn(jobs, 'sources').mockRejectedValueOnce(new Error('the job store is away'));
  await take([other], [1]);
  expect((await jobs.list()).map(({ source }) => source)).toEqual(['other']);
});

test('an upload whose file has gone is refused, and holds up no other', async () => {
  const { uploads, add, take } = await withUploads();
  const [gone, later] = await addInOrder(add, 'vendor', 'vendor');
  rmSync(uploads.pathOf(await uploads.get(gone)));
  await take([later], [1]);
  expect(await uploads.receiptOf(gone)).toEqual({ refusal: 'its file is no longer in the inbox' });
});

test('an upload is removed a week after it was taken, and never before it is', async () => {
  const { uploads, add, take, receiptFile } = await withUploads();
  const [old, recent] = [await add('a'), await add('b')];
  await take([old, recent]);
  const waiting = await add('c');
  const age = (id, days) => utimesSync(receiptFile(id), 0, Date.now() / 1000 - days * 86_400);
  age(old, 7.1);
  age(recent, 6.9);
  await uploads.removeOld();
  expect((await uploads.ids()).sort()).toEqual([recent, waiting].sort());
});
