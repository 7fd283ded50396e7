import { readSettings } from '@accession/config';
import { abort } from '@accession/jobs';
import { silentLogger } from '@accession/logger';
import { recordLoadSettings, recordLoadTarget } from '@accession/melinda';
import { eventually, freePort, startRecordLoadApi } from '@accession/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { embedded, marc, rdf } from './embedded.ts';

const BOOKS = ['Edda', 'Beowulf', 'Kalevala'].map((title, index) => marc(String(index + 7), title));

/** A delivery's job on the embedded stores, into the stand-in. */
async function setUp(operation, records = BOOKS, settings = {}) {
  const api = await startRecordLoadApi();
  onTestFinished(async () => {
    await api.close();
    expect(api.violations).toEqual([]);
  });
  const importer = await embedded();
  const job = await importer.enqueue(records, { target: 'record-load-api', operation });
  const run = (given = {}, options = {}) => {
    const read = readSettings(recordLoadSettings, [given, api.env, { ERROR_503_WAIT_TIME: '5' }]);
    return importer.run({ target: recordLoadTarget({ ...read, ...settings }, silentLogger) }, options);
  };
  return {
    api,
    run,
    importer,
    job: () => importer.jobs.get(job.id),
    outcomes: () => importer.outcomes(job),
    statuses: () => importer.statuses(job),
    /** Answers the first requests of this method with these faults. */
    failFirst(method, ...faults) {
      api.fault = (request) => (request.method === method ? faults.shift() : undefined);
    },
  };
}

test('one rejected record costs one record: the others get their own new ids', async () => {
  const { api, run, outcomes } = await setUp('CREATE');
  api.verdict = ({ text }) => (text.includes('Beowulf') ? 'reject' : 'load');
  await run();
  expect(await outcomes()).toMatchObject([
    { status: 'created', id: '000001001', title: 'Edda' },
    { status: 'rejected', id: '8', title: 'Beowulf' },
    { status: 'created', id: '000001002', title: 'Kalevala' },
  ]);
});

test("an update goes under the record's 001, and one that is no system number is rejected", async () => {
  const { api, run, outcomes } = await setUp('UPDATE', [BOOKS[0], marc('ocm1; rm', 'Beowulf')]);
  await run();
  expect(api.loaded).toMatchObject([{ operation: 'UPDATE', id: '000000007' }]);
  expect(await outcomes()).toMatchObject([
    { status: 'updated' },
    { status: 'rejected', reason: expect.stringContaining('system number') },
  ]);
});

test('RDF, and a record that Aleph cannot take, are rejected alone and never sent', async () => {
  const { api, run, statuses } = await setUp('CREATE', [rdf('a', [['name', 'x']]), marc('1', 'US$'), BOOKS[0]]);
  await run();
  expect(await statuses()).toEqual(['rejected', 'rejected', 'created']);
  expect(api.loaded).toHaveLength(1);
});

test('an id that repeats the one before it marks an error', async () => {
  const { api, run, outcomes } = await setUp('CREATE');
  api.verdict = ({ text }) => (text.includes('Beowulf') ? 'error' : 'load');
  await run();
  expect(await outcomes()).toMatchObject([{ id: '000001001' }, { status: 'rejected' }, { id: '000001002' }]);
});

test.each([
  ['CREATE', [{ status: 'unknown', candidates: ['000001001'] }, { status: 'unknown' }, { status: 'unknown' }]],
  ['UPDATE', [{ status: 'updated' }, { status: 'unknown' }, { status: 'unknown' }]],
])('when the loader crashes midway through a %s, no id is guessed', async (operation, expected) => {
  const { api, run, outcomes } = await setUp(operation);
  api.verdict = ({ text }) => (text.includes('Beowulf') ? 'crash' : 'load');
  await run();
  expect(await outcomes()).toMatchObject(expected);
});

test.each([
  ['POST', [503, 429, 408]],
  ['GET', [423, 423, 423, 503, 500, 429, 'hang up']],
  ['DELETE', [503]],
])('a bulk job outwaits a %s answered with %j, and loads each record once', async (method, faults) => {
  const { api, run, statuses, failFirst } = await setUp('CREATE');
  failFirst(method, ...faults);
  await run();
  expect(await statuses()).toEqual(['created', 'created', 'created']);
  expect(api.loaded).toHaveLength(3);
});

test('a refused connection costs no record, even if the importer is stopped meanwhile', async () => {
  const { run, statuses } = await setUp('CREATE');
  await run({ RECORD_LOAD_URL: `http://127.0.0.1:${await freePort()}` }, { signal: AbortSignal.timeout(300) });
  await run();
  expect(await statuses()).toEqual(['created', 'created', 'created']);
});

test.each(['POST', 'GET'])(
  'a key that is refused at the %s stops the importer, and costs no record',
  async (method) => {
    const { api, run, statuses, failFirst } = await setUp('CREATE');
    failFirst(method, 401);
    await expect(run()).rejects.toThrow('record-load-api answered 401: check RECORD_LOAD_API_KEY');
    await run();
    expect(await statuses()).toEqual(['created', 'created', 'created']);
    expect(api.loaded).toHaveLength(3);
  },
);

test.each([
  ['POST', 'hang up'],
  ['GET', 404],
])('after a %s that ends in %s, a CREATE is unknown and not sent again, and an UPDATE is', async (method, fault) => {
  const creating = await setUp('CREATE');
  creating.failFirst(method, fault);
  await creating.run();
  expect(await creating.statuses()).toEqual(['unknown', 'unknown', 'unknown']);
  expect(creating.api.loaded).toHaveLength(3);

  const updating = await setUp('UPDATE');
  updating.failFirst(method, fault);
  await updating.run();
  expect(await updating.statuses()).toEqual(['updated', 'updated', 'updated']);
});

test.each([301, 404, 405])(
  'a wrong address, answered with %i, stops the importer and costs no record',
  async (status) => {
    const { run, statuses, failFirst } = await setUp('CREATE');
    failFirst('POST', status);
    await expect(run()).rejects.toThrow(`record-load-api answered ${status}: check RECORD_LOAD_URL`);
    await run();
    expect(await statuses()).toEqual(['created', 'created', 'created']);
  },
);

test('a body stays under 5 MB, though Aleph Sequential is larger than the messages', async () => {
  const note = { tag: '500', ind1: ' ', ind2: ' ', subfields: [{ code: 'a', value: 'x' }] };
  const { data, ...record } = BOOKS[0];
  const long = { ...record, data: { ...data, fields: [...data.fields, ...Array(3000).fill(note)] } };
  const { api, run, job } = await setUp('CREATE', Array(80).fill(long));
  await run();
  expect((await job()).counts.created).toBe(80);
  expect(Math.max(...api.requests.map(({ body }) => body.length))).toBeLessThan(5_000_000);
});

test('a 400 fails the job, and its records are rejected with that reason', async () => {
  const { run, job, outcomes, failFirst } = await setUp('CREATE');
  failFirst('POST', 400);
  await run();
  expect(await job()).toMatchObject({ state: 'ERROR', error: { status: 400 }, counts: { read: 3, rejected: 3 } });
  expect((await outcomes())[0].reason).toBe('the job failed: record-load-api answered 400');
});

test('a 406 rejects the chunk, since nothing was processed', async () => {
  const { run, statuses, failFirst } = await setUp('CREATE');
  failFirst('GET', 406);
  await run();
  expect(await statuses()).toEqual(['rejected', 'rejected', 'rejected']);
});

test("a process's files are cleared only after the commit", async () => {
  const { api, run, job } = await setUp('CREATE');
  const readAt = {};
  api.fault = async ({ method }) => {
    readAt[method] = (await job()).counts.read;
  };
  await run();
  expect(readAt).toEqual({ POST: 0, GET: 0, DELETE: 3 });
});

test.each(['CREATE', 'UPDATE'])(
  'a server that gives no loaderProcessId stops the importer at its first %s',
  async (operation) => {
    const { api, run, statuses, outcomes } = await setUp(operation, BOOKS, { CHUNK_SIZE: 1 });
    api.isOld = true;
    await expect(run()).rejects.toThrow(/record-load-api is too old.*loaderProcessId/);
    expect(api.requests).toHaveLength(1);
    expect(await outcomes()).toMatchObject([{ status: 'unknown', reason: expect.stringContaining('too old') }]);

    api.isOld = false;
    await run();
    expect((await statuses()).slice(1)).toEqual(Array(2).fill(`${operation.toLowerCase()}d`));
  },
);

test('a service stays up beside such a server, and sends it nothing more', async () => {
  const { api, run, importer, statuses } = await setUp('CREATE', BOOKS, { CHUNK_SIZE: 1 });
  api.isOld = true;
  await importer.enqueue(BOOKS, { target: 'record-load-api', operation: 'CREATE', source: 'other' });
  const [stop, list] = [new AbortController(), vi.spyOn(importer.jobs, 'list')];
  const running = run({}, { only: undefined, signal: stop.signal });
  await eventually(() => list.mock.calls.length > 30);
  stop.abort();
  await running;
  expect([api.requests.length, await statuses()]).toEqual([1, ['unknown']]);
});

test('a job whose polls keep failing holds up no other source, and can be aborted', async () => {
  const { api, run, importer, job, statuses } = await setUp('CREATE');
  const other = await importer.enqueue(BOOKS, { target: 'record-load-api', operation: 'CREATE', source: 'other' });
  const { id } = await job();
  api.fault = (request) => (request.method === 'GET' && JSON.stringify(request).includes(id) ? 500 : undefined);
  const running = run();
  await eventually(async () => (await importer.jobs.get(other.id)).state === 'DONE');
  await importer.jobs.update(id, abort);
  await running;
  expect(await statuses()).toEqual(Array(3).fill('unknown'));
});

test('an abort ends a job that is waiting for the server', async () => {
  const { api, run, importer, job, statuses } = await setUp('CREATE');
  api.fault = async () => {
    await importer.jobs.update((await job()).id, abort);
    return 503;
  };
  await run();
  expect(await statuses()).toEqual(['skipped', 'skipped', 'skipped']);
});

test('a bulk update does not overwrite the prio update that overtook it', async () => {
  const { api, run, importer, statuses } = await setUp('UPDATE');
  await importer.enqueue([marc('8', 'Beowulf, mended')], {
    target: 'record-load-api',
    operation: 'UPDATE',
    priority: 'prio',
  });
  await run();
  expect(await statuses()).toEqual(['updated', 'skipped', 'updated']);
  expect(api.loaded.filter(({ id }) => id === '000000008')).toMatchObject([
    { text: expect.stringContaining('mended') },
  ]);
});
