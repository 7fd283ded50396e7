import { eventually, hasServer, runApp, sharedServer, startRecordLoadApi } from '@accession/testing';
import { actAsMelinda, recordMessage, recordMessages, titleOf } from '@accession/testing/melinda';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';

describe.skipIf(!hasServer('mongodb') || !hasServer('rabbitmq'))("in Melinda's stack", () => {
  let melinda;
  let api;
  let importer;
  const start = (env = {}) =>
    runApp('importer', [], {
      env: {
        ...melinda.env,
        ...api.env,
        MESSAGE_WAIT_TIME: '1500',
        CHUNK_SIZE: '3',
        ERROR_503_WAIT_TIME: '50',
        ...env,
      },
    });
  const ended = (id) =>
    eventually(async () => {
      const job = await melinda.job(id);
      const open = Object.values(job.importJobState ?? {}).some((state) => /IN_QUEUE|ING$/.test(state));
      return /DONE|ERROR|ABORT/.test(job.queueItemState) && !open && job;
    });
  const done = async (...submission) => ended(await melinda.submit(...submission));
  const change = (id, $set) => melinda.database.collection('bulk').updateOne({ correlationId: id }, { $set });
  const statuses = (job) => job.records.map(({ recordStatus }) => recordStatus);

  beforeAll(async () => {
    melinda = actAsMelinda(await sharedServer('mongodb'), await sharedServer('rabbitmq'));
    api = await startRecordLoadApi();
    importer = start();
  });
  beforeEach(() => {
    Object.assign(api, { requests: [], loaded: [], nextId: 1001, fault: () => undefined, verdict: () => 'load' });
  });
  afterEach(() => expect(api.violations).toEqual([]));
  afterAll(async () => {
    await importer.kill();
    await Promise.all([api.close(), melinda.close()]);
  });

  test('a bulk CREATE sends the documented calls, and writes the documented fields', async () => {
    api.verdict = ({ systemNumber }) => (systemNumber === '000000002' ? 'reject' : 'load');
    const messages = [recordMessage(1, { notes: ['Merged', 'Checked'] }), recordMessage(2)];
    const recordLoadParams = {
      pActiveLibrary: 'FIN02',
      pLogFile: '/logs/a.log',
      pRejectFile: null,
      pCatalogerIn: null,
    };
    const job = await done('bulk', { CREATE: messages }, { recordLoadParams, theirOwn: { kept: true } });
    const id = job.correlationId;

    expect(api.requests.map(({ method }) => method)).toEqual(['POST', 'GET', 'DELETE']);
    expect(api.requests[0].rawQuery).toBe(
      `correlationId=${id}&useLoaderProcessId=1&pActiveLibrary=FIN02&pOldNew=NEW&pFixType=INSB&pCatalogerIn=LOAD01` +
        '&pZ07PriorityYear=1992&pRejectFile=null&pLogFile=%2Flogs%2Fa.log',
    );
    expect(job.records).toEqual([
      {
        databaseId: '000001001',
        recordMetadata: { blobSequence: 1, title: titleOf(1) },
        recordStatus: 'CREATED',
        detailedRecordStatus: 'CREATED',
        message: 'Merged - Checked - Created record 000001001.',
      },
      {
        databaseId: '000000000',
        recordMetadata: { blobSequence: 2, title: titleOf(2) },
        recordStatus: 'INVALID',
        detailedRecordStatus: 'INVALID',
        message: 'LoaderProcess rejected record 000000002',
      },
    ]);
    const report = {
      status: 200,
      processedAll: true,
      handledAll: false,
      recordAmount: 2,
      handledAmount: 1,
      rejectedAmount: 1,
    };
    expect(job).toMatchObject({
      queueItemState: 'DONE',
      importJobState: { CREATE: 'DONE', UPDATE: 'EMPTY', FIX: 'EMPTY' },
      handledIds: ['000001001'],
      rejectedIds: ['000000002'],
      loadProcessReports: [report],
      theirOwn: { kept: true },
    });
    const logs = await melinda.database.collection('logs').find({ correlationId: id }).toArray();
    expect(logs).toMatchObject([{ logItemType: 'LOAD_PROCESS_LOG', ...report }]);
    expect(await melinda.depth(`CREATE.${id}`)).toBeUndefined();
  });

  test.each([
    ['CREATE', { pOldNew: 'NEW', pZ07PriorityYear: '1990' }, 'CREATED'],
    ['UPDATE', { pOldNew: 'OLD', pZ07PriorityYear: '1998' }, 'UPDATED'],
  ])('a prio %s has its result the moment that it is DONE', async (part, query, status) => {
    const job = await done('prio', { [part]: [recordMessage(1, { cataloger: { id: 'desk2' } })] });
    expect(api.requests[0].query).toMatchObject({ ...query, pFixType: 'API', pCatalogerIn: 'DESK2' });
    expect([job.queueItemState, statuses(job), job.loadProcessReports]).toEqual(['DONE', [status], undefined]);
  });

  test('a rejected prio record ends its job in ERROR 422, and a 503 in ERROR 503', async () => {
    api.verdict = () => 'reject';
    const rejected = await done('prio', { CREATE: recordMessages(1) });
    expect(rejected).toMatchObject({
      queueItemState: 'ERROR',
      importJobState: { CREATE: 'ERROR' },
      errorStatus: 422,
      errorMessage: '000000001',
    });
    api.fault = () => 503;
    expect(await done('prio', { CREATE: recordMessages(1) })).toMatchObject({
      errorStatus: 503,
      records: [{ recordStatus: 'ERROR' }],
    });
  });

  test('a quorum queue loses no record to a long run of 503s, and a prio job is answered meanwhile', async () => {
    api.fault = () => 503;
    const correlationId = crypto.randomUUID();
    // These are the defaults of RabbitMQ 4 where a virtual host prefers quorum queues.
    await melinda.send(`CREATE.${correlationId}`, recordMessages(5), {
      'x-queue-type': 'quorum',
      'x-delivery-limit': 20,
    });
    await melinda.submit(
      'bulk',
      {},
      { correlationId, operation: 'CREATE', blobSize: 5, importJobState: { CREATE: 'IN_QUEUE' } },
    );
    await eventually(() => api.requests.length > 25);
    expect(await done('prio', { CREATE: recordMessages(1) })).toMatchObject({ errorStatus: 503 });
    api.fault = () => undefined;
    expect(statuses(await ended(correlationId))).toEqual(Array(5).fill('CREATED'));
  });

  test('a FIX needs only ids: it is FIXED on 200 and UNKNOWN on 409', async () => {
    api.verdict = ({ systemNumber }) => (systemNumber === '000000004' ? 'crash' : 'load');
    const messages = ['1', '2', '3', '4'].map((id) => ({ headers: { id }, body: '' }));
    const job = await done('bulk', { FIX: messages }, { operationSettings: { fixType: 'DELET' } });
    expect(api.requests[0]).toMatchObject({
      path: '/fix',
      query: { pFixType: 'DELET' },
      body: '000000001FIN01\n000000002FIN01\n000000003FIN01',
    });
    expect(job.records.map((record) => [record.databaseId, record.recordStatus, record.detailedRecordStatus])).toEqual([
      ['000000001', 'FIXED', 'FIXED'],
      ['000000002', 'FIXED', 'FIXED'],
      ['000000003', 'FIXED', 'FIXED'],
      ['000000004', 'ERROR', 'UNKNOWN'],
    ]);
  });

  test('a FIX with no fixType fails with nothing sent, and says what is missing', async () => {
    const job = await done('bulk', { FIX: [{ headers: { id: '1' }, body: '' }] });
    expect(job).toMatchObject({ queueItemState: 'ERROR', errorStatus: 400 });
    expect(job.errorMessage).toContain('has no fixType: expected operationSettings.fixType');
    expect(api.requests).toEqual([]);
  });

  test("creates, updates and the validator's own results make up one job", async () => {
    const records = [{ recordStatus: 'DUPLICATE' }];
    const job = await done(
      'bulk',
      { CREATE: recordMessages(2), UPDATE: recordMessages(1, 3) },
      { blobSize: 4, records },
    );
    expect(job).toMatchObject({ queueItemState: 'DONE', importJobState: { CREATE: 'DONE', UPDATE: 'DONE' } });
    expect(statuses(job).sort()).toEqual(['CREATED', 'CREATED', 'DUPLICATE', 'UPDATED']);
  });

  test('a job is taken in its documented spelling, and with no importJobState', async () => {
    const job = await done(
      'bulk',
      { UPDATE: recordMessages(1) },
      { queueItemState: 'IMPORTER.IN_QUEUE', importJobState: undefined },
    );
    expect([job.queueItemState, statuses(job)]).toEqual(['DONE', ['UPDATED']]);
  });

  test('a job is left alone while it is validated, and loaded when its part and its messages come late', async () => {
    const importJobState = { CREATE: 'EMPTY', UPDATE: 'EMPTY', FIX: 'EMPTY' };
    const id = await melinda.submit(
      'bulk',
      { CREATE: [] },
      { queueItemState: 'VALIDATOR.VALIDATING', importJobState, blobSize: 2 },
    );
    await done('prio', { CREATE: recordMessages(1) });
    expect((await melinda.job(id)).accession).toBeUndefined();

    await change(id, { queueItemState: 'IN_QUEUE', modificationTime: new Date() });
    await melinda.send(`CREATE.${id}`, recordMessages(1));
    await change(id, { 'importJobState.CREATE': 'IN_QUEUE' });
    await eventually(() => api.loaded.length === 2, 60_000);
    await melinda.send(`CREATE.${id}`, recordMessages(1, 2));
    expect(statuses(await ended(id))).toEqual(['CREATED', 'CREATED']);
  });

  test('a job whose messages never all come ends in ERROR, with the number missing', async () => {
    const job = await done('bulk', { CREATE: recordMessages(1) }, { blobSize: 3 });
    expect(job).toMatchObject({ queueItemState: 'ERROR', errorMessage: expect.stringContaining('2 of its 3 records') });
  });

  test('a chunk ends before a repeated id, and a malformed message costs one record', async () => {
    const malformed = { ...recordMessage(3), body: '{"data": 5' };
    const job = await done('bulk', { UPDATE: [recordMessage(1), recordMessage(2, { id: '000000001' }), malformed] });
    expect(statuses(job)).toEqual(['UPDATED', 'UPDATED', 'INVALID']);
    expect(api.requests.filter(({ method }) => method === 'POST')).toHaveLength(2);
  });

  test('ABORT commits the chunk in flight, and gives the rest an outcome that says so', async () => {
    api.fault = async ({ query }) => void (await change(query.correlationId, { queueItemState: 'ABORT' }));
    const job = await done('bulk', { CREATE: recordMessages(5) });
    expect(job).toMatchObject({ queueItemState: 'ABORT', importJobState: { CREATE: 'ABORT' } });
    expect(statuses(job)).toEqual(['CREATED', 'CREATED', 'CREATED', 'SKIPPED', 'SKIPPED']);
  });

  test('nothing is sent for noop, for a value that would reach a shell, or for a job left half done', async () => {
    const noop = await done('bulk', { CREATE: recordMessages(1) }, { operationSettings: { noop: true } });
    expect([noop.queueItemState, statuses(noop)]).toEqual(['DONE', ['SKIPPED']]);

    const unsafe = await done('bulk', { CREATE: recordMessages(4) }, { recordLoadParams: { pLogFile: 'a; reboot' } });
    expect(unsafe).toMatchObject({ queueItemState: 'ERROR', errorMessage: expect.stringContaining('pLogFile') });
    expect(statuses(unsafe)).toEqual(['ERROR', 'ERROR', 'ERROR', 'ERROR']);

    const correlationId = crypto.randomUUID();
    await melinda.send(`PROCESS.CREATE.${correlationId}`, []);
    const halfDone = await done('bulk', { CREATE: recordMessages(2) }, { correlationId });
    expect(halfDone).toMatchObject({ queueItemState: 'ERROR', errorMessage: expect.stringContaining('half done') });
    expect(await melinda.depth(`CREATE.${correlationId}`)).toBe(2);
    expect(api.requests).toEqual([]);
  });

  test('null for a list or for the parts, a number for a name, and a job with no id hold nothing up', async () => {
    const nameless = { operation: 'CREATE', queueItemState: 'IN_QUEUE' };
    await melinda.database.collection('prio').insertOne(nameless);
    const odd = { importJobState: null, records: null, handledIds: '', cataloger: { id: 7 } };
    const job = await done('bulk', { CREATE: [recordMessage(1, { cataloger: null })] }, odd);
    expect([job.queueItemState, statuses(job), job.handledIds]).toEqual(['DONE', ['CREATED'], ['000001001']]);
    expect(api.requests[0].query.pCatalogerIn).toBe('7');
    expect(await melinda.database.collection('prio').findOneAndDelete({ _id: nameless._id })).toEqual(nameless);
  });

  test('a chunk that was sent has its outcomes, though its job is deleted meanwhile', async () => {
    api.fault = async ({ query: { correlationId } }) =>
      void (await melinda.database.collection('bulk').deleteOne({ correlationId }));
    const id = await melinda.submit('bulk', { CREATE: recordMessages(4) });
    await eventually(async () => {
      const { stdout } = await runApp('cli', ['outcomes', id, '--json'], { env: melinda.env });
      expect(JSON.parse(stdout).outcomes.map(({ id }) => id)).toEqual(['000001001', '000001002', '000001003']);
    });
  });

  test('SIGTERM finishes the chunk in flight and starts no other; OPERATION takes one part', async () => {
    let stalled = true;
    api.fault = ({ method }) => (method === 'GET' && stalled ? 423 : undefined);
    const id = await melinda.submit('bulk', { CREATE: recordMessages(5), UPDATE: recordMessages(1, 6) });
    await eventually(async () => (await melinda.job(id)).importJobState.CREATE === 'PROCESSING');
    const stopping = importer.kill('SIGTERM');
    const polls = api.requests.length;
    await eventually(() => api.requests.length > polls + 1);
    stalled = false;
    expect((await stopping).status).toBe(0);
    expect((await melinda.job(id)).accession.counts).toMatchObject({ read: 3, created: 3 });

    start({ OPERATION: 'UPDATE' });
    await eventually(async () => (await melinda.job(id)).importJobState.UPDATE === 'DONE');
    expect(api.loaded).toHaveLength(4);

    start({ OPERATION: 'CREATE', KEEP_LOAD_PROCESS_RESULTS: 'ALL' });
    const job = await ended(id);
    expect([job.queueItemState, job.records.length, job.loadProcessReports.length]).toEqual(['DONE', 6, 1]);
  });

  test('with POLL_WAIT_TIME=0 it loads, and stops when told', async () => {
    await importer.kill();
    const eager = start({ POLL_WAIT_TIME: '0' });
    expect(statuses(await done('prio', { UPDATE: [recordMessage(1, { id: '000000007' })] }))).toEqual(['UPDATED']);
    expect((await eager.kill('SIGTERM')).status).toBe(0);
  });
});
