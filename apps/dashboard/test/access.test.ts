import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '@accession/config';
import { eventually, runApp, temporaryFolder } from '@accession/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dashboardSettings, readAccess } from '../src/index.ts';
import { addJob, newDashboard } from './dashboard.ts';

const TOKEN = 'a-token-for-this-test';
const accessWith = (env) => readAccess(readSettings(dashboardSettings, [env]));
const signIn = (ask, form, headers) =>
  ask('/sign-in', { method: 'POST', headers, body: `${new URLSearchParams(form)}` });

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
  expect(statuses).toEqual([200, 200, 200, 200, 200]);
  expect(await dashboard.kill('SIGTERM')).toMatchObject({ status: 0 });
});

test('it answers to localhost, addresses and listed names, on any port, and to no other name', async () => {
  const { ask } = await newDashboard({ ACCESSION_HOSTS: 'Desk.example.org' });
  const statusFor = async (host, path = '/api/jobs') => (await ask(path, { headers: { host } })).status;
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

test('with a token, only the dumps, the query API and health are open', async () => {
  const { ask, jobs, query, logged } = await newDashboard({ ACCESSION_TOKEN: TOKEN });
  await addJob(jobs, 'a', ['rejected']);
  await query.write('index.json', '{"days":[]}');
  const statusOf = async (line, headers) => {
    const [method, path] = line.split(' ');
    return (await ask(path, { method, headers })).status;
  };
  const closed = ['GET /', 'GET /published', 'GET /api/jobs/a', 'GET /api/jobs/a/rejects', 'POST /api/uploads?name=a'];
  for (const line of [...closed, 'POST /jobs/a/undo', `GET /?token=${TOKEN}`]) {
    expect([await statusOf(line), await statusOf(line, { authorization: `Bearer ${TOKEN}x` })], line).toEqual([
      401, 401,
    ]);
  }
  expect(await statusOf('GET /api/jobs/a', { authorization: `Bearer ${TOKEN}` })).toBe(200);
  const open = ['GET /health', 'GET /index.json', 'GET /exports/catalogue-latest.ttl'];
  expect(await Promise.all(open.map((line) => statusOf(line)))).toEqual([200, 200, 404]);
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
  const statusWith = async (cookie) => (await ask('/api/jobs', { headers: { cookie } })).status;
  expect([await statusWith(cookie), await statusWith(cookie.replace('=', '=9'))]).toEqual([200, 401]);

  vi.setSystemTime(Date.now() + 13 * 60 * 60 * 1000);
  onTestFinished(() => vi.useRealTimers());
  expect(await statusWith(cookie)).toBe(401);
});

test('signing in leads to no other site, and over HTTPS its cookie is secure', async () => {
  const { ask } = await newDashboard({ ACCESSION_TOKEN: TOKEN });
  for (const next of ['//example.org', '/\\example.org', 'https://example.org', '/\t/example.org']) {
    expect((await signIn(ask, { token: TOKEN, next })).headers.location).toBe('/');
  }
  const { headers } = await signIn(ask, { token: TOKEN }, { host: 'localhost', origin: 'https://localhost' });
  expect(headers['set-cookie'][0]).toContain('Secure');
});
