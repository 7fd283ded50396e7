import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '@accession/config';
import { eventually, runApp, temporaryFolder } from '@accession/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dashboardSettings, readAccess } from '../src/index.ts';
import { addJob, newDashboard } from './dashboard.ts';
import { publish } from './published-files.ts';

const TOKEN = 'a-token-for-this-test';
const accessWith = (env) => readAccess(readSettings(dashboardSettings, [env]));
const bearer = (token) => ({ authorization: `Bearer ${token}` });
const signIn = (ask, form, headers) =>
  ask('/sign-in', { method: 'POST', headers, body: `${new URLSearchParams(form)}` });
const cookieFor = async (ask, token) => (await signIn(ask, { token })).headers['set-cookie'][0].split(';')[0];
const statusWith = async (ask, headers) => (await ask('/api/jobs', { headers })).status;

test.each(['0.0.0.0', '::', '192.0.2.1', 'example.org', '127.example.org'])('HOST %s needs a token', (HOST) => {
  expect(() => accessWith({ HOST })).toThrow('set ACCESSION_TOKEN');
  expect(accessWith({ HOST, ACCESSION_TOKEN: TOKEN }).token).toBe(TOKEN);
});

test.each([undefined, 'localhost', '127.0.0.2', '::1'])('HOST %s needs none', (HOST) => {
  expect(accessWith({ HOST }).token).toBeUndefined();
});

test('a token file may come from any editor, and an empty one or a short token is refused', () => {
  const file = join(temporaryFolder(), 'token');
  writeFileSync(file, `\ufeff${TOKEN}\r\n`);
  expect(accessWith({ ACCESSION_TOKEN_FILE: file }).token).toBe(TOKEN);
  writeFileSync(file, '\n');
  expect(() => accessWith({ ACCESSION_TOKEN_FILE: file })).toThrow('holds no token');
  expect(() => accessWith({ ACCESSION_TOKEN: 'short' })).toThrow(/^ACCESSION_TOKEN is wrong \(its value is secret\)/);
});

test('the built dashboard listens on 127.0.0.1, has its assets, and ends on SIGTERM', async () => {
  const dashboard = runApp('dashboard', ['--data', temporaryFolder(), '--port', '0']);
  const url = await eventually(() => /http:\/\/127\.0\.0\.1:\d+/.exec(dashboard.stdout())?.[0] ?? false);
  const assets = new Set((await (await fetch(url)).text()).match(/\/assets\/[\w.]+/g));
  const statuses = await Promise.all([...assets].map(async (path) => (await fetch(url + path)).status));
  expect(statuses).toEqual(Array(7).fill(200));
  expect(await dashboard.kill('SIGTERM')).toMatchObject({ status: 0 });
});

test('it answers to localhost, addresses and listed names, on any port, and to no other name', async () => {
  const { ask } = await newDashboard({ ACCESSION_HOSTS: 'Desk.example.org', ACCESSION_TOKEN: TOKEN });
  const statusFor = async (host, path = '/api/jobs') =>
    (await ask(path, { headers: { host, ...bearer(TOKEN) } })).status;
  for (const host of ['localhost:9000', '[::1]:9000', '192.0.2.1', 'desk.example.org']) {
    expect(await statusFor(host), host).toBe(200);
  }
  for (const host of ['example.org', 'localhost.example.org', '127.0.0.1.example.org:80']) {
    expect([await statusFor(host), await statusFor(host, '/index.json')], host).toEqual([403, 403]);
  }
  expect(await statusFor('dashboard:8080', '/health')).toBe(200);
});

test("another site's page cannot act", async () => {
  const { ask, jobs, origin } = await newDashboard();
  await addJob(jobs, 'a', ['created'], 2);
  const abortFrom = async (origin) => (await ask('/jobs/a/abort', { method: 'POST', headers: { origin } })).status;
  for (const other of ['https://example.org', 'null', 'http://127.0.0.1:1']) expect(await abortFrom(other)).toBe(403);
  expect((await jobs.get('a')).state).toBe('IMPORTING');
  expect([await abortFrom(origin), (await jobs.get('a')).state]).toEqual([303, 'ABORT']);
});

test('the token counts only in the header, and is never logged', async () => {
  const { ask, logged } = await newDashboard({ ACCESSION_TOKEN: TOKEN });
  expect((await ask(`/api/jobs?token=${TOKEN}`)).status).toBe(401);
  expect([await statusWith(ask, bearer(`${TOKEN}x`)), await statusWith(ask, bearer(TOKEN))]).toEqual([401, 200]);
  expect(logged.join()).not.toContain(TOKEN);
});

test('signing in gives a cookie that does not hold the token, cannot be prolonged, and runs out', async () => {
  const { ask } = await newDashboard({ ACCESSION_TOKEN: TOKEN });
  const asked = await ask('/history?record=1', { headers: { accept: 'text/html' } });
  expect(asked.headers.location).toBe('/sign-in?next=%2Fhistory%3Frecord%3D1');
  const wrong = await signIn(ask, { token: 'wrong' });
  expect([wrong.status, wrong.headers['set-cookie']]).toEqual([401, undefined]);

  const { headers } = await signIn(ask, { token: TOKEN, next: '/history?record=1' });
  const [cookie, ...attributes] = headers['set-cookie'][0].split('; ');
  expect([headers.location, cookie.includes(TOKEN)]).toEqual(['/history?record=1', false]);
  expect(attributes).toEqual(expect.arrayContaining(['HttpOnly', 'SameSite=Strict']));
  expect(await statusWith(ask, { cookie })).toBe(200);
  expect(await statusWith(ask, { cookie: cookie.replace('=', '=9') })).toBe(401);

  vi.setSystemTime(Date.now() + 13 * 60 * 60 * 1000);
  onTestFinished(() => vi.useRealTimers());
  expect(await statusWith(ask, { cookie })).toBe(401);
});

test('signing in leads to no other site, and over HTTPS its cookie is secure', async () => {
  const { ask } = await newDashboard({ ACCESSION_TOKEN: TOKEN });
  for (const next of ['//example.org', '/\\example.org', 'https://example.org', '/\t/example.org']) {
    expect((await signIn(ask, { token: TOKEN, next })).headers.location).toBe('/');
  }
  const { headers } = await signIn(ask, { token: TOKEN }, { host: 'localhost', origin: 'https://localhost' });
  expect(headers['set-cookie'][0]).toContain('Secure');
});

test('signing out ends that session and no other, also after a restart', async () => {
  const env = { ACCESSION_TOKEN: TOKEN, ACCESSION_DATA: temporaryFolder() };
  const first = await newDashboard(env);
  const [ended, other] = [await cookieFor(first.ask, TOKEN), await cookieFor(first.ask, TOKEN)];
  await first.ask('/sign-out', { method: 'POST', headers: { cookie: ended } });
  for (const { ask } of [first, await newDashboard(env)]) {
    expect([await statusWith(ask, { cookie: ended }), await statusWith(ask, { cookie: other })]).toEqual([401, 200]);
  }
  const { ask } = await newDashboard({ ...env, ACCESSION_TOKEN: `another-${TOKEN}` });
  expect(await statusWith(ask, { cookie: other })).toBe(401);
});

test('a changed token file counts at once and ends the sessions, and an empty one lets nobody in', async () => {
  const [file, next] = [join(temporaryFolder(), 'token'), `next-${TOKEN}`];
  writeFileSync(file, TOKEN);
  const { ask, logged } = await newDashboard({ ACCESSION_TOKEN_FILE: file });
  const cookie = await cookieFor(ask, TOKEN);
  const statusesAfter = (text) => {
    writeFileSync(file, text);
    return Promise.all([{}, { cookie }, bearer(TOKEN), bearer(next)].map((headers) => statusWith(ask, headers)));
  };
  expect(await statusesAfter('')).toEqual([401, 401, 401, 401]);
  expect((await signIn(ask, { token: '' })).status).toBe(401);
  expect(logged).toEqual([expect.stringContaining('holds no token')]);
  expect(await statusesAfter(TOKEN)).toEqual([401, 200, 200, 401]);
  expect(await statusesAfter(next)).toEqual([401, 401, 401, 200]);
  expect(await statusesAfter(TOKEN)).toEqual([401, 401, 200, 401]);
});

test('after ten wrong tokens a client waits a minute, while sessions and other clients go on', async () => {
  const { ask } = await newDashboard({ ACCESSION_TOKEN: TOKEN });
  const cookie = await cookieFor(ask, TOKEN);
  for (let pair = 0; pair < 5; pair++) {
    expect([(await signIn(ask, { token: 'wrong' })).status, await statusWith(ask, bearer('wrong'))]).toEqual([
      401, 401,
    ]);
  }
  const refused = { status: 429, headers: { 'retry-after': '60' } };
  expect(await signIn(ask, { token: TOKEN })).toMatchObject(refused);
  expect(await ask('/api/jobs', { headers: bearer(TOKEN) })).toMatchObject(refused);
  expect(await statusWith(ask, { cookie })).toBe(200);
  expect(await statusWith(ask, { ...bearer(TOKEN), 'x-forwarded-for': '192.0.2.1' })).toBe(200);

  vi.setSystemTime(Date.now() + 61_000);
  onTestFinished(() => vi.useRealTimers());
  expect(await statusWith(ask, bearer(TOKEN))).toBe(200);
});

test('naming ever new clients gives a hundred tries, and does not lock out a client that is known', async () => {
  const { ask } = await newDashboard({ ACCESSION_TOKEN: TOKEN });
  const from = (number, token) => statusWith(ask, { ...bearer(token), 'x-forwarded-for': `192.0.2.${number}` });
  await from(200, TOKEN);
  for (let number = 0; number < 100; number++) expect(await from(number, 'wrong')).toBe(401);
  expect([await from(100, TOKEN), await from(200, TOKEN)]).toEqual([429, 200]);
});

test('ACCESSION_HOSTS needs a token', () => {
  expect(() => accessWith({ ACCESSION_HOSTS: 'desk.example.org' })).toThrow('set ACCESSION_TOKEN');
});

test('with no token, a forwarded request gets only what is public', async () => {
  const { ask, query, folders } = await newDashboard();
  await query.write('index.json', '{"days":[]}');
  publish(folders, 'sources: all\nbase: https://data.example.org/');
  for (const headers of [
    { forwarded: 'for=192.0.2.1' },
    { 'x-forwarded-for': '192.0.2.1' },
    { 'x-forwarded-proto': 'https' },
    { 'x-real-ip': '192.0.2.1' },
    { via: '1.1 proxy' },
    { host: 'data.example.org' },
    { host: '192.0.2.1' },
  ]) {
    for (const path of ['/api/jobs', '/metrics', '/sign-in']) {
      expect(await ask(path, { headers })).toMatchObject({ status: 401, text: expect.stringContaining('none is set') });
    }
    expect((await ask('/index.json', { headers })).status).toBe(200);
  }
  expect(await statusWith(ask, {})).toBe(200);
});
