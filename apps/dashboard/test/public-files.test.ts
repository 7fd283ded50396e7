import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Database } from '@accession/disk';
import { hasServer, sharedServer } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { newDashboard } from './dashboard.ts';
import { addExport, addRecord, publish, scope } from './published-files.ts';

const PORTAL = { origin: 'https://portal.example.org' };
const DAY = 'collected/2026-03-01';
// Longer than two of the requests in which a file is read from S3.
const TEXT = Array.from({ length: 350_000 }, (_, index) => index).join();

async function publicDashboard(env = {}) {
  const dashboard = await newDashboard({ ACCESSION_TOKEN: 'a-token-for-this-test', ...env });
  publish(dashboard.folders, 'sources: all');
  return dashboard;
}

async function onS3() {
  const { url, bucket, accessKeyId, secretAccessKey } = await sharedServer('minio');
  return {
    S3_ENDPOINT: url,
    QUERY_S3_BUCKET: bucket,
    S3_ACCESS_KEY_ID: accessKeyId,
    S3_SECRET_ACCESS_KEY: secretAccessKey,
  };
}

describe.for([
  { kind: 'a dump', path: '/exports/catalogue-latest.csv' },
  { kind: 'a day in a folder', path: `/${DAY}/events.json` },
  { kind: 'a day on S3', path: `/${DAY}/events.json`, env: onS3 },
])('$kind', ({ path, env }) => {
  test.skipIf(env && !hasServer('minio'))('has CORS, validators, ranges, HEAD and gzip', async () => {
    const { ask, query, folders } = await publicDashboard(await env?.());
    const write = (stamp, text) => {
      addExport(folders, stamp, scope(['gpo']), text);
      return query.write(`${DAY}/events.json`, text);
    };
    await write('20260301000000000', TEXT);
    const get = (headers, method = 'GET') => ask(path, { method, headers: { ...PORTAL, ...headers } });

    const whole = await get();
    const { etag, 'last-modified': modified } = whole.headers;
    const headers = {
      'access-control-allow-origin': '*',
      'access-control-expose-headers': expect.stringContaining('ETag'),
      'cross-origin-resource-policy': 'cross-origin',
      'cache-control': 'no-cache',
      'accept-ranges': 'bytes',
      'content-length': `${TEXT.length}`,
      'last-modified': expect.stringMatching(/^\w{3}, \d\d \w{3} 2\d{3} [\d:]{8} GMT$/),
      etag: expect.stringMatching(/^"[^"]+"$/),
      vary: 'Accept-Encoding',
    };
    expect([whole.text === TEXT, whole.headers]).toMatchObject([true, headers]);
    expect(await get({}, 'HEAD')).toMatchObject({ status: 200, text: '', headers: { ...headers, etag } });
    expect(await get({ 'access-control-request-method': 'GET' }, 'OPTIONS')).toMatchObject({
      status: 204,
      headers: { 'access-control-allow-origin': '*', 'access-control-allow-headers': expect.stringContaining('Range') },
    });

    for (const [condition, status] of [
      [{ 'if-none-match': etag }, 304],
      [{ 'if-modified-since': modified }, 304],
      [{ 'if-modified-since': 'Sat, 01 Jan 2000 00:00:00 GMT' }, 200],
      [{ 'if-match': '"other"' }, 412],
      [{ range: 'bytes=0-0', 'if-range': etag }, 206],
      [{ range: 'bytes=0-0', 'if-range': '"other"' }, 200],
      [{ range: 'bytes=0-0,5-6' }, 200],
      [{ range: 'bytes=x' }, 200],
      [{ range: `bytes=${TEXT.length}-` }, 416],
    ]) {
      const answer = await get(condition);
      expect([answer.status, answer.headers['access-control-allow-origin']], JSON.stringify(condition)).toEqual([
        status,
        '*',
      ]);
    }
    expect(await get({ range: 'bytes=65530-65539', 'accept-encoding': 'gzip' })).toMatchObject({
      text: TEXT.slice(65_530, 65_540),
      headers: { 'content-range': `bytes 65530-65539/${TEXT.length}` },
    });
    expect((await get({ range: 'bytes=-6' })).text).toBe('349999');

    const zipped = await get({ 'accept-encoding': 'br, gzip' });
    expect([zipped.headers['content-encoding'], gunzipSync(zipped.bytes).toString() === TEXT]).toEqual(['gzip', true]);
    expect(zipped.headers.etag).not.toBe(etag);
    expect((await get({ 'accept-encoding': 'gzip', 'if-none-match': zipped.headers.etag })).status).toBe(304);
    expect((await get({ 'accept-encoding': 'gzip;q=0' })).headers['content-encoding']).toBeUndefined();

    await write('20260302000000000', 'new');
    expect(await get({ 'if-none-match': etag })).toMatchObject({ status: 200, text: 'new' });
    publish(folders, 'sources: [other]');
    expect((await get({ 'if-none-match': '*' })).status).toBe(404);
  });
});

test("with no token and no publish.yaml, another site's page cannot read the files", async () => {
  const { ask, query } = await newDashboard();
  await query.write('index.json', '{}');
  const [own, other] = [await ask('/index.json'), await ask('/index.json', { headers: PORTAL })];
  expect([own.status, own.headers['cross-origin-resource-policy'], other.status]).toEqual([200, 'same-origin', 401]);
});

test('a DOI is found in any letter case, and a source only in its own', async () => {
  const { ask, query } = await publicDashboard();
  for (const view of ['10.1/ab/Ü', '10.1/ab/sources/GPO', '10.1/Old', '10.1/old']) {
    await query.write(`${DAY}/works/${view}/events.json`, view);
  }
  const textOf = async (view) => (await ask(encodeURI(`/${DAY}/works/${view}/events.json`))).text;
  expect(
    await Promise.all(['10.1/AB/Ü', '10.1/aB/sources/GPO', '10.1/Old', '10.1/ab/sources/gpo'].map(textOf)),
  ).toEqual(['10.1/ab/Ü', '10.1/ab/sources/GPO', '10.1/Old', expect.stringContaining('no such file')]);
});

const onVirtuoso = async () => ({
  MU_SPARQL_ENDPOINT: (await sharedServer('virtuoso')).url,
  CATALOGUE_GRAPH: `urn:test:${randomUUID()}`,
});

describe.for([{ kind: 'embedded' }, { kind: 'on Virtuoso', env: onVirtuoso }])('a record $kind', ({ env }) => {
  test.skipIf(env && !hasServer('virtuoso'))('is found whatever its source and id hold', async () => {
    const dashboard = await publicDashboard(await env?.());
    const { ask, folders } = dashboard;
    const [source, id] = ['Åbo & co/2', 'a/b%2F "c"?'];
    const path = `/records/${encodeURIComponent(source)}/${encodeURIComponent(id)}`;
    expect((await ask(path)).status).toBe(404);
    expect(existsSync(join(folders.state, 'catalogue.sqlite'))).toBe(false);

    await addRecord(dashboard, source, id, 'Emma', 'Courtship');
    const { text, headers } = await ask(path, { headers: PORTAL });
    expect(text).toMatch(/"Emma".*"Courtship"/s);
    expect(headers).toMatchObject({ 'content-type': 'text/turtle; charset=utf-8', 'access-control-allow-origin': '*' });
    expect((await ask(path, { headers: { 'if-none-match': headers.etag } })).status).toBe(304);
    for (const odd of ['%00/1', 'a/%00', 'a/%ff', 'a/%3E%0A'])
      expect((await ask(`/records/${odd}`)).status, odd).toBe(404);
  });
});

test('a catalogue of an earlier format is left for the importer to migrate', async () => {
  const { ask, folders } = await publicDashboard();
  const database = new Database(join(folders.state, 'catalogue.sqlite'));
  database.exec('PRAGMA user_version = 1');
  expect([(await ask('/records/gpo/1')).status, database.get('PRAGMA user_version')]).toEqual([404, [1]]);
  database.close();
});

test('the front page offers only what can be had', async () => {
  const { ask, query, folders } = await publicDashboard();
  expect((await ask('/')).text).not.toMatch(/MARCXML|Query API|OAI-PMH/);
  addExport(folders, '20260301000000000', scope(['gpo']), 'gpo-1');
  await query.write('index.json', '{}');
  publish(
    folders,
    'sources: all\ntitle: Maps\npublisher: Town\nbase: https://data.example.org\ncontact: a@example.org',
  );
  const { text } = await ask('/', { headers: { host: 'data.example.org' } });
  expect(text).toMatch(
    /Maps.*"\/sign-in".*Town.*20260301000000000\.xml.*dcat\.ttl.*index\.json.*data\.example\.org\/oai/s,
  );
});
