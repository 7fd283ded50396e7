import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, hasServer, hasTool, sharedServer, startProxy, startRecordLoadApi } from '@accession/testing';
import { expect, onTestFinished, test } from 'vitest';
import { book, books, installation } from './accession.ts';
import { serving } from './serving.ts';

const POST = { method: 'POST' };

const publishes = ({ text }, records, events) =>
  eventually(async () => {
    expect((await text('/exports/catalogue-latest.xml')).match(/<record/g) ?? []).toHaveLength(records);
    const { days } = JSON.parse(await text('/index.json'));
    const views = await Promise.all(days.map(async ({ url }) => JSON.parse(await text(url))));
    expect(views.flatMap((view) => view.events)).toHaveLength(events);
  });

test("the inbox's folders are loaded as they say, dumps and the API follow, and SIGTERM ends it", async () => {
  const served = await serving();
  served.putInInbox('vendor/a.mrc', books(10));
  await publishes(served, 10, 10);
  served.putInInbox('vendor/complete/b.mrc', books(9));
  await publishes(served, 9, 11);
  served.putInInbox('vendor/delete/c.mrc', books(2));
  await publishes(served, 7, 13);

  expect((await served.api('/jobs')).jobs).toMatchObject([
    { source: 'vendor', delivery: 'c.mrc', operation: 'DELETE', counts: { deleted: 2 } },
    { source: 'vendor', delivery: 'b.mrc', complete: true, counts: { skipped: 9, deleted: 1 } },
    { source: 'vendor', delivery: 'a.mrc', counts: { created: 10 } },
  ]);
  expect(await served.text('/health')).toBe('{"status":"ok"}');
  expect(await served.text('/metrics')).toMatch(/\{outcome="deleted"\} 3\n/);
  const { status, stderr } = await served.server.kill('SIGTERM');
  expect([status, stderr]).toEqual([0, expect.not.stringMatching(/"level":"(warn|error)"|Warning/)]);
});

test('a preview changes nothing, loading it twice loads once, and the same file again is a repeat', async () => {
  const served = await serving();
  const { api, upload, taken, finished } = served;
  const preview = await upload(books(3), { name: 'a.mrc', source: '../Päivi & co', dryRun: true });
  expect(await finished(preview.job)).toMatchObject({ dryRun: true, source: '../Päivi & co', counts: { created: 3 } });
  expect(await api('/history?record=1')).toEqual({ history: [], earlier: 0 });

  const [load, second] = await Promise.all([1, 2].map(() => api(`/uploads/${preview.id}/load`, POST)));
  expect(second.id).toBe(load.id);
  const { job } = await taken(load);
  expect(await finished(job)).toMatchObject({ dryRun: false, delivery: 'a.mrc', counts: { created: 3 } });
  await publishes(served, 3, 3);

  const repeat = await upload(books(3), { name: 'b.mrc', source: '../Päivi & co' });
  expect(repeat).toMatchObject({ state: 'repeat', job });
  const again = await finished((await taken(await api(`/uploads/${repeat.id}/load`, POST))).job);
  expect((await api('/jobs')).jobs).toHaveLength(3);
  expect(await api(`/jobs/${again.id}/outcomes/2`)).toMatchObject({
    status: 'skipped',
    fields: { version: 'held', lines: expect.arrayContaining(['245 00 $a Book 2']) },
  });
});

test.skipIf(!hasTool('bsdtar'))("a job's changes, a record's history and its fields can be fetched", async () => {
  const { api, upload, finished, url } = await serving();
  await finished((await upload(books(3), { name: 'a.mrc' })).job);
  const changed = [book(1, 'Book 1, revised'), book(2, 'Book 2', 'd'), book(3, 'Another work'), book(4)];
  const { id } = await finished((await upload(Buffer.concat(changed), { name: 'b.mrc' })).job);

  const zip = Buffer.from(await (await fetch(`${url}/api/jobs/${id}/changes`)).arrayBuffer());
  const entry = (name) => execFileSync('bsdtar', ['-xOf', '-', name], { input: zip });
  expect(['updated.mrc', 'deleted.mrc', 'created.mrc'].map(entry)).toEqual([changed[0], changed[1], changed[3]]);
  expect((await api('/history?record=1')).history).toMatchObject([
    { job: id, status: 'updated', difference: { removed: ['245 00 $a Book 1'], added: ['245 00 $a Book 1, revised'] } },
    { delivery: 'a.mrc', status: 'created' },
  ]);
  expect(await api(`/jobs/${id}/outcomes/3`)).toMatchObject({
    status: 'rejected',
    fields: { version: 'delivered', lines: expect.arrayContaining(['245 00 $a Another work']) },
  });
});

test('a step that fails is logged and tried again, and the others go on', async () => {
  const accession = installation();
  mkdirSync(accession.data);
  writeFileSync(join(accession.data, 'exports'), 'in the way');
  const served = await serving({ accession });
  await served.upload(books(2), { name: 'a.mrc' });
  await eventually(() => served.server.stderr().includes('writing the dumps failed'));
  await eventually(async () => expect(await served.text('/index.json')).toContain('"total-events":2'));
  rmSync(join(accession.data, 'exports'));
  await publishes(served, 2, 2);
});

test('a port that is taken is a wrong setting', async () => {
  const { url, start } = await serving();
  const second = await start('serve', '--port', new URL(url).port);
  expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining('cannot listen on HOST 127.0.0.1') });
});

test('the schedule writes dumps again that have gone', async () => {
  const served = await serving({ env: { EXPORT_CRON_PATTERN: '* * * * * *' } });
  const exports = join(served.data, 'exports');
  await eventually(() => existsSync(join(exports, 'catalogue-latest.json')));
  const [{ name }] = (await served.api('/dumps')).dumps;
  rmSync(join(exports, name));
  await eventually(async () => (await served.api('/dumps')).dumps[0].name > name);
});

test('a changed publish.yaml gives new dumps with no restart, also after a wrong one', async () => {
  const served = await serving();
  await served.upload(books(2), { name: 'a.mrc' });
  await publishes(served, 2, 2);
  const file = join(served.data, 'config', 'publish.yaml');
  mkdirSync(join(served.data, 'config'), { recursive: true });
  writeFileSync(file, 'source: other');
  await eventually(() => served.server.stderr().includes('no dumps are written or removed'));
  writeFileSync(file, 'sources: [other]');
  await eventually(() => expect(readFileSync(join(served.data, 'exports', 'catalogue-latest.ttl'), 'utf8')).toBe(''));
});

test('with record-load-api, uploads go to Aleph, a deletion is refused, and so is an undo', async () => {
  const aleph = await startRecordLoadApi();
  onTestFinished(() => aleph.close());
  const { api, upload, finished } = await serving({ env: aleph.env, args: ['--operation', 'CREATE'] });
  const { id } = await finished((await upload(books(3), { name: 'a.mrc' })).job);
  const refused = await upload(books(1), { name: 'b.mrc', operation: 'DELETE' });
  expect(refused).toMatchObject({ state: 'refused', reason: expect.stringContaining('cannot delete') });
  expect(await api(`/jobs/${id}/undo`, POST)).toEqual({ error: expect.stringContaining('record-load-api') });
  expect(aleph.loaded).toHaveLength(3);
});

test.skipIf(!hasServer('mongodb') || !hasServer('minio'))(
  'alone, the dashboard waits for MongoDB, works beside the services, and says when MongoDB has gone',
  async () => {
    const [mongo, s3] = await Promise.all([sharedServer('mongodb'), sharedServer('minio')]);
    const accession = installation({
      MONGO_URI: mongo.url,
      MONGO_DATABASE: mongo.database,
      QUERY_S3_BUCKET: s3.bucket,
      S3_ENDPOINT: s3.url,
      S3_ACCESS_KEY_ID: s3.accessKeyId,
      S3_SECRET_ACCESS_KEY: s3.secretAccessKey,
      TARGET: 'catalogue',
    });
    const proxy = await startProxy(mongo.url);
    onTestFinished(() => proxy.close());
    proxy.refuse();
    accession.start('extractor', '--records', '--watch');
    accession.start('importer');
    const server = accession.start('dashboard', '--port', '0', `-DMONGO_URI=${proxy.url}`);
    await eventually(() => server.stderr().includes('waiting for MongoDB'));
    proxy.resume();

    const served = await serving({ accession, server });
    const { job } = await served.upload(books(4), { name: 'a.mrc' });
    expect(await served.finished(job)).toMatchObject({ state: 'DONE', counts: { created: 4 } });
    expect(await served.text(`/jobs/${job}`)).toContain('Book 4');
    await accession.start('run');
    await publishes(served, 4, 4);

    expect((await fetch(`${served.url}/health`)).status).toBe(200);
    proxy.refuse();
    expect((await fetch(`${served.url}/health`)).status).toBe(503);
    expect(await served.server.kill('SIGTERM')).toMatchObject({ status: 0 });
  },
);
