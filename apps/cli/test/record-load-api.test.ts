import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startRecordLoadApi } from '@accession/testing';
import { expect, onTestFinished, test } from 'vitest';
import { book, books, installation } from './accession.ts';

async function withAleph(env = {}) {
  const api = await startRecordLoadApi();
  onTestFinished(() => api.close());
  const accession = installation({ ...api.env, ...env });
  accession.write('a.mrc', books(3));
  return { api, ...accession };
}

test('with RECORD_LOAD_URL a delivery goes to Aleph, needs an operation, and cannot be undone', async () => {
  const { api, run, start, events } = await withAleph();
  expect(await start('run', 'a.mrc')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--operation CREATE or UPDATE'),
  });

  const { id, counts, exports } = await run('a.mrc', '--operation', 'create');
  expect([counts.created, api.loaded.length, events().length, exports]).toEqual([3, 3, 3, []]);
  expect(await start('undo', id)).toMatchObject({ status: 2, stderr: expect.stringContaining('record-load-api') });
});

test('a profile applies to the records for Aleph too, and its rejects are the delivered records', async () => {
  const { api, run, data } = await withAleph();
  mkdirSync(join(data, 'config', 'sources'), { recursive: true });
  const profile = `rules: [{ skip: a sample, if: { 001: 2 } }, { add: 949 __ $l online }]
checks: [{ reject: not wanted, if: { 001: 3 } }]`;
  writeFileSync(join(data, 'config', 'sources', 'default.yaml'), profile);
  const { counts, rejects } = await run('a.mrc', '--operation', 'CREATE');
  expect(counts).toMatchObject({ created: 1, skipped: 1, rejected: 1 });
  expect(JSON.stringify(api.loaded)).toContain('949   L $$lonline');
  expect(readFileSync(rejects)).toEqual(book(3));
});

test('abort lets the chunk in flight end, and the run exits 1', async () => {
  const { api, run, json } = await withAleph({ CHUNK_SIZE: '1' });
  api.fault = async ({ method, query }) => void (method === 'POST' && (await json('abort', query.correlationId)));
  expect(await run('a.mrc', '--operation', 'CREATE')).toMatchObject({
    status: 1,
    state: 'ABORT',
    counts: { read: 3, created: 1, skipped: 2 },
  });
});

test('a wrong key stops the run with a message that does not show it', async () => {
  const { start } = await withAleph({ RECORD_LOAD_API_KEY: 'not-the-key' });
  const { status, stderr } = await start('run', 'a.mrc', '--operation', 'CREATE');
  expect([status, stderr]).toEqual([1, 'record-load-api answered 401: check RECORD_LOAD_API_KEY\n']);
});

test('the same command does not create again what a failed job has created in Aleph', async () => {
  const { api, run } = await withAleph({ CHUNK_SIZE: '1' });
  const create = () => run('a.mrc', '--operation', 'CREATE');
  api.fault = () => 400;
  expect(await create()).toMatchObject({ state: 'ERROR', counts: { created: 0 } });
  api.fault = ({ method }) => (method === 'POST' && api.loaded.length > 0 ? 400 : undefined);
  expect(await create()).toMatchObject({ state: 'ERROR', repeat: false, counts: { created: 1 } });
  api.fault = () => undefined;
  const repeated = await create();
  expect(repeated).toMatchObject({ status: 1, repeat: true });
  expect((await run(repeated.rejects, '--operation', 'CREATE')).counts.created).toBe(2);
  expect(api.loaded).toHaveLength(3);
});
