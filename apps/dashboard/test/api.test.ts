import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '@accession/testing';
import { expect, test } from 'vitest';
import { addJob, newDashboard } from './dashboard.ts';

const uploadsIn = ({ inbox }) => (existsSync(join(inbox, '.uploads')) ? readdirSync(join(inbox, '.uploads')) : []);

test('following `next` gives each job once, newest first, and each outcome once, in order', async () => {
  const { ask, jobs } = await newDashboard();
  const ids = Array.from({ length: 30 }, (_, index) => `job-${index}`);
  const statuses = Array.from({ length: 12 }, (_, index) => (index % 2 ? 'rejected' : 'created'));
  for (const id of ids) await addJob(jobs, id, statuses);
  const pagesOf = async (path) => {
    const pages = [(await ask(path)).json()];
    while (pages.at(-1).next) pages.push((await ask(path + pages.at(-1).next)).json());
    return pages;
  };
  expect((await pagesOf('/api/jobs?page=')).flatMap(({ jobs }) => jobs.map(({ id }) => id))).toEqual(ids.toReversed());
  const pages = await pagesOf('/api/jobs/job-1/outcomes?status=rejected&limit=3&after=');
  expect(pages.map(({ outcomes }) => outcomes.map(({ sequence }) => sequence).join())).toEqual(['2,4,6', '8,10,12']);
});

test('only an unfinished job can be aborted, and only a finished one undone', async () => {
  const { ask, jobs } = await newDashboard();
  await addJob(jobs, 'open', ['created'], 5);
  await addJob(jobs, 'done', ['created']);
  const post = (path) => ask(`/api/jobs/${path}`, { method: 'POST' });
  expect((await ask('/jobs/open')).text).toContain('1 of 5 records');
  expect([(await post('open/undo')).status, (await post('done/abort')).status]).toEqual([409, 409]);
  expect((await post('open/abort')).json()).toMatchObject({ state: 'ABORT', finished: false });
  expect((await post('done/undo')).json()).toMatchObject({ undoes: 'done', state: 'IN_QUEUE', total: 1 });
});

test.each([
  ['/api/jobs/none', 404, 'there is no job "none"'],
  ['/api/jobs/%00', 404, 'there is no job'],
  ['/api/jobs/a/outcomes/0', 404, 'no outcome for record 0'],
  ['/api/jobs/a/outcomes?status=lost', 400, 'status is "lost": expected one of created, '],
  ['/api/jobs/a/outcomes?limit=1001', 400, 'from 1 to 1000'],
  ['/api/jobs/a/rejects', 404, 'no rejected record'],
  ['/api/jobs/a/changes', 409, 'changed the catalogue'],
  ['/api/uploads/..%2F..', 404, 'no such upload'],
  ['/api/history', 400, 'record is missing'],
])('GET %s gives %i', async (path, status, message) => {
  const { ask, jobs } = await newDashboard();
  await addJob(jobs, 'a', ['skipped']);
  const answer = await ask(path);
  expect([answer.status, answer.json().error]).toEqual([status, expect.stringContaining(message)]);
});

test('an upload keeps its name and its bytes', async () => {
  const { ask, folders } = await newDashboard();
  const [name, body] = ['.<b>Åbo & 100%.done', Buffer.from([0, 255, 13, 10])];
  const answer = await ask(`/api/uploads?${new URLSearchParams({ name })}&dryRun`, { method: 'POST', body });
  const { id } = answer.json();
  expect(answer).toMatchObject({ status: 202, headers: { location: `/api/uploads/${id}` } });
  expect(answer.json()).toMatchObject({ name, source: 'default', dryRun: true, state: 'waiting', job: null });
  expect(readFileSync(join(folders.inbox, '.uploads', id, 'delivery', name))).toEqual(body);
  expect((await ask(`/uploads/${id}`)).text).toContain('.&lt;b&gt;Åbo &amp; 100%.done');
});

test.each([
  ['', "expected a file's name"],
  ['name=..', "expected a file's name"],
  ['name=../a', "expected a file's name"],
  ['name=a%5Cb', "expected a file's name"],
  ['name=a&source=a%0Ab', 'one line'],
  ['name=a&dry-run=true', '"dry-run" is no parameter'],
  ['name=a&complete&operation=delete', 'complete cannot go with DELETE'],
])('an upload with ?%s is refused', async (query, message) => {
  const { ask, folders } = await newDashboard();
  const { status, json } = await ask(`/api/uploads?${query}`, { method: 'POST', body: 'x' });
  expect([status, json().error, uploadsIn(folders)]).toEqual([400, expect.stringContaining(message), []]);
});

test.each([
  ['says', { 'content-length': 1_000_000 }, 1],
  ['turns out', {}, 1025],
])('an upload that %s to be too large is refused before its end', async (_, headers, bytes) => {
  const { begin, ask, folders } = await newDashboard({ MAX_UPLOAD_BYTES: '1 KiB' });
  const request = begin('/api/uploads?name=a', { method: 'POST', headers });
  request.write(Buffer.alloc(bytes));
  const [response] = await once(request, 'response');
  expect(String(await response.toArray())).toContain('larger than MAX_UPLOAD_BYTES (1 KiB)');
  request.destroy();
  expect([response.statusCode, uploadsIn(folders)]).toEqual([413, []]);
  expect((await ask('/api/uploads?name=a', { method: 'POST', body: Buffer.alloc(1024) })).status).toBe(202);
});

test('an upload that is cut short leaves nothing', async () => {
  const { begin, folders, logged } = await newDashboard();
  const request = begin('/api/uploads?name=a', { method: 'POST' }).on('error', () => {});
  request.write('half');
  await eventually(() => uploadsIn(folders).length === 1);
  expect(uploadsIn(folders)[0]).toMatch(/^\..*\.part$/);
  request.destroy();
  await eventually(() => uploadsIn(folders).length === 0);
  expect(logged).toEqual([]);
});
