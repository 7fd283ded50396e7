import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { undoOf } from '@accession/decisions';
import { prune } from '@accession/history';
import { abort, claimPart, makeReady, newJob, noteExported, noteExportFailed } from '@accession/jobs';
import { recordText } from '@accession/records';
import { expect, test } from 'vitest';
import { addJob, newDashboard } from './dashboard.ts';

/** Commits these statuses for an undo that has been claimed, and ends it. */
async function endUndo(jobs, { id, source }, statuses) {
  const rows = statuses.map((status, index) => {
    const position = { entry: null, number: index + 1 };
    return { sequence: index + 1, position, status, format: 'marc', id: `${index + 1}`, reason: null, notes: [] };
  });
  const plan = { job: id, part: 'UPSERT', chunk: 0, holder: 'test', source, rows };
  await jobs.ledger.plan(plan);
  await jobs.ledger.commit(plan, { rows });
  await jobs.ledger.endPart({ ...plan, chunk: 1 });
}

test('a job whose undo is aborted halfway is partly undone, and can be undone again', async () => {
  const { ask, jobs } = await newDashboard();
  await addJob(jobs, 'load', ['created', 'created', 'created']);
  const identity = { id: 'undo', createdAt: new Date().toISOString() };
  const undo = await jobs.add(claimPart(undoOf(await jobs.get('load'), identity), 'UPSERT', 'test'));
  expect((await ask('/jobs/load')).text).toContain('<title>Being undone: ');
  await jobs.update('undo', abort);
  await endUndo(jobs, undo, ['deleted', 'rejected', 'skipped']);

  const [page, ofUndo] = [(await ask('/jobs/load')).text, (await ask('/jobs/undo')).text];
  expect(page).toMatch(/<title>Partly undone: .*Undo…/s);
  expect((await ask('/')).text).toContain('>Partly undone<');
  expect(ofUndo).toContain('To take back the rest');
  expect(ofUndo).not.toContain('Download rejects');
});

test('a removal that has not begun promises no number of records', async () => {
  const { ask, jobs } = await newDashboard();
  const task = { source: 'gpo', target: 'catalogue', priority: 'bulk', operation: 'DELETE', dryRun: false };
  await jobs.add(
    makeReady(newJob(task, { kind: 'removal' }, { id: 'a', key: 'a', createdAt: '2026-03-01T23:30:00Z' }), 0),
  );
  expect((await ask('/jobs/a')).text).toMatch(/Removal of gpo.*0 records so far/s);
});

test('a day in the filter is a day in the reader’s time zone, and old jobs are found behind many others', async () => {
  const { ask, jobs } = await newDashboard();
  await addJob(jobs, 'old', ['created']);
  await jobs.update('old', (job) => ({ ...job, source: 'seldom', createdAt: '2020-03-01T23:30:00.000Z' }));
  for (let number = 0; number < 30; number++) await addJob(jobs, `job-${number}`, ['created']);
  const found = async (query) => (await ask(`/api/jobs?${query}`)).json().jobs.map(({ id }) => id);
  expect(await found('from=2020-03-01&to=2020-03-01')).toEqual(['old']);
  expect(await found('from=2020-03-01&to=2020-03-01&zone=Europe/Helsinki')).toEqual([]);
  expect((await ask('/api/jobs?from=yesterday')).status).toBe(400);
  expect((await ask('/')).text).toMatch(/<datalist[^>]*>.*value="seldom".*<\/datalist>/s);
});

test('Previous leads to the page before, also where only one status is listed', async () => {
  const { ask, jobs } = await newDashboard();
  // Every third record is rejected, so the pages of 50 end with 150, 300 and 450.
  await addJob(
    jobs,
    'a',
    Array.from({ length: 460 }, (_, index) => (index % 3 === 2 ? 'rejected' : 'created')),
  );
  const previousOf = async (after) => {
    const [, href] = /id="page-Previous" href="([^"]+)"/.exec(
      (await ask(`/jobs/a?status=rejected&after=${after}`)).text,
    );
    return (await ask(href.replaceAll('&amp;', '&'))).headers.location;
  };
  expect(await previousOf(450)).toBe('/jobs/a?status=rejected&after=300');
  expect(await previousOf(150)).toBe('/jobs/a?status=rejected');
});

test('Published says when the catalogue has changed since the dumps, and why the last export failed', async () => {
  const { ask, jobs, folders } = await newDashboard();
  mkdirSync(folders.exports, { recursive: true });
  writeFileSync(join(folders.exports, 'a-latest.json'), '{"created": "2026-03-01T09:00:00Z", "dumps": []}');
  await noteExported(jobs, 'a');
  expect((await ask('/published')).text).not.toContain('has changed since');
  await addJob(jobs, 'a', ['created']);
  expect((await ask('/published')).text).toContain('The catalogue has changed since these dumps');
  await noteExportFailed(jobs, 'a', 'the disk is full');
  expect((await ask('/published')).text).toMatch(/export failed.*lack the latest changes.*The disk is full/s);
});

test('the jobs page says in its own words why a source waits, and leads to that source', async () => {
  const { ask, jobs, folders } = await newDashboard();
  await addJob(jobs, 'load', ['created']);
  mkdirSync(join(folders.root, 'config/sources'), { recursive: true });
  writeFileSync(join(folders.root, 'config/sources/vendor.yaml'), 'id: 035$a\n');
  const { text } = await ask('/');
  expect(text).toMatch(/href="\/source\?source=vendor">.*its deliveries wait: .*reapply it first/);
  expect(text).not.toContain('accession reapply');
});

test('when the first export has failed, Published does not say that dumps wait for a job', async () => {
  const { ask, jobs } = await newDashboard();
  expect((await ask('/published')).text).toContain('when a job has changed');
  await noteExportFailed(jobs, 'a', 'the disk is full');
  const { text } = await ask('/published');
  expect(text).toContain('when an export succeeds');
  expect(text).not.toContain('when a job has changed');
});

test('the Jobs page works while the folder of the profiles cannot be listed, and says so for each source', async () => {
  const { ask, jobs, folders } = await newDashboard();
  await addJob(jobs, 'load', ['created'], 1, 'gpo');
  mkdirSync(join(folders.root, 'config'), { recursive: true });
  writeFileSync(join(folders.root, 'config/sources'), 'a file, where a folder should be');
  const { status, text } = await ask('/');
  expect(status).toBe(200);
  expect(text).toMatch(/gpo<\/bdi><\/a>: its deliveries wait: .*cannot be listed/);
});

test('the Jobs page tells of a source that waits because the profile with its id was removed', async () => {
  const { ask, jobs } = await newDashboard();
  await addJob(jobs, 'load', ['created'], 1, 'gpo');
  const profile = { name: 'gpo.yaml', text: 'id: 035$a', id: ['035$a'], steps: [] };
  await jobs.update('load', (job) => ({ ...job, origin: { ...job.origin, profile } }));
  expect((await ask('/')).text).toMatch(/its deliveries wait: the id of the source &quot;gpo&quot; has changed/);
});

test('a skipped record of a pruned job is not shown as a later job has made it', async () => {
  const { ask, jobs, folders } = await newDashboard();
  const titled = (value) => {
    const fields = [{ tag: '245', ind1: '0', ind2: '0', subfields: [{ code: 'a', value }] }];
    return recordText({ format: 'marc', id: '1', data: { leader: '00000nam a2200000 a 4500', fields } });
  };
  const load = async (id, status, step, texts) => {
    await addJob(jobs, id, [], 1);
    const rows = [
      {
        sequence: 1,
        position: { entry: null, number: 1 },
        status,
        format: 'marc',
        id: '1',
        reason: null,
        notes: [],
        ...texts,
      },
    ];
    const plan = { job: id, part: 'UPSERT', chunk: 1, holder: 'test', source: (await jobs.get(id)).source, step, rows };
    await jobs.ledger.plan(plan);
    await jobs.ledger.commit(plan, { rows });
    await jobs.ledger.endPart({ ...plan, chunk: 2 });
  };
  const fields = async () => (await ask('/api/jobs/skip/outcomes/1')).json().fields;
  await load('first', 'created', 1, { after: titled('Emma') });
  await load('skip', 'skipped');
  expect((await fields()).lines).toContain('245 00 $a Emma');

  await load('later', 'updated', 2, { before: titled('Emma'), after: titled('Ulysses') });
  await prune(jobs, { before: new Date('2999-01-01'), scratch: folders.scratch });
  expect(await fields()).toBe(null);
});
