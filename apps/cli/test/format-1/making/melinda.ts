import assert from 'node:assert/strict';
import { actAsMelinda, recordMessages } from '@accession/testing/melinda';
import { eventually, startRecordLoadApi, startServer } from '@accession/testing/standalone';
import { UPGRADE_TIME } from '../elsewhere.ts';
import { keep } from '../kept-files.ts';
import { dumpMongoDb, expireLeases } from '../mongodb.ts';
import { ledgerOf } from '../printed.ts';
import { dumpRabbitMq } from '../rabbitmq.ts';
import { startGate } from './gate.ts';
import { released } from './released.ts';

const CHUNK_SIZE = 3;
const RECORDS = 18;

export async function makeMelinda(checkout: string) {
  const [mongodb, rabbitmq] = await Promise.all([startServer('mongodb'), startServer('rabbitmq')]);
  const melinda = actAsMelinda(mongodb, rabbitmq);
  const gate = await startGate(mongodb.url);
  let api = await startRecordLoadApi();
  // With the long lease, and a machine for each importer, none takes over the job of the one before.
  const env = { ...melinda.env, ...api.env, MONGO_URI: gate.url, CHUNK_SIZE: `${CHUNK_SIZE}`, LEASE_SECONDS: '3600' };
  const accession = released(checkout, env);

  const isDone = async (id) => (await melinda.job(id)).queueItemState === 'DONE';
  const counted = async (id) => (await melinda.job(id)).accession?.parts?.CREATE?.chunks;
  const chunksOf = async (job) => {
    const chunks = melinda.database.collection('ledger').find({ job, outcomes: { $exists: true } });
    return (await chunks.sort({ chunk: 1 }).toArray()).map(({ committedAt }) => (committedAt ? 'result' : 'plan'));
  };

  /** Imports a job until its first two chunks are counted, then holds some writes, and kills at the wanted state. */
  async function killWith(time, machine, holds, wanted) {
    const id = await submit(time, machine, { CREATE: recordMessages(RECORDS) });
    api.fault = async ({ method }) => {
      if (method !== 'POST' || api.loaded.filter(({ job }) => job === id).length !== 2 * CHUNK_SIZE) return;
      await eventually(async () => (await counted(id)) === 2);
      gate.holds = (command) => holds(command, id);
    };
    const importer = accession.start('importer');
    await eventually(async () => assert.deepEqual(await chunksOf(id), wanted));
    await importer.kill();
    gate.holds = () => false;
    assert.deepEqual([await counted(id), await chunksOf(id)], [2, wanted]);
    return id;
  }

  function submit(time, machine, parts) {
    accession.moveTo(time, machine);
    return melinda.submit('bulk', parts, { creationTime: new Date(time), modificationTime: new Date(time) });
  }

  const parts = { CREATE: recordMessages(5), UPDATE: recordMessages(2, 6) };
  const finished = await submit('2025-03-05T09:00:00Z', 'first', parts);
  const importer = accession.start('importer');
  await eventually(() => isDone(finished));
  await importer.kill('SIGTERM');

  const uncounted = await killWith(
    '2025-03-05T10:00:00Z',
    'second',
    (command, id) => /(update|findAndModify)\0.{4}bulk\0/s.test(command) || command.includes(`${id}:CREATE:4`),
    ['result', 'result', 'result', 'result'],
  );
  const unsent = await killWith(
    '2025-03-05T11:00:00Z',
    'third',
    (command, id) => command.includes(`${id}:CREATE:2`) && command.includes('statuses'),
    ['result', 'result', 'plan', 'plan'],
  );
  const { loaded, nextId } = api;
  assert.equal(loaded.filter(({ job }) => job === unsent).length, 3 * CHUNK_SIZE);
  await api.close();

  keep('melinda', 'mongodb.json', await dumpMongoDb(mongodb));
  keep('melinda', 'rabbitmq.json', await dumpRabbitMq(rabbitmq, [`CREATE.${uncounted}`, `CREATE.${unsent}`]));
  await expireLeases(mongodb);

  accession.moveTo(UPGRADE_TIME);
  const asKept = await ledgerOf(accession);
  // Like the tests' stand-in, this one knows none of the earlier processes.
  api = Object.assign(await startRecordLoadApi(), { nextId });
  Object.assign(env, api.env);
  const resuming = accession.start('importer');
  await eventually(async () => (await isDone(uncounted)) && isDone(unsent));
  await resuming.kill('SIGTERM');
  const results = {};
  for (const id of [finished, uncounted, unsent]) results[id] = (await melinda.job(id)).records;
  const resumed = { ...(await ledgerOf(accession)), results };
  const printed = { ids: { finished, uncounted, unsent }, aleph: { loaded, nextId }, ...asKept, resumed };
  keep('melinda', 'printed.json', JSON.stringify(printed, null, 1));
  await Promise.all([api.close(), melinda.close()]);
  await Promise.all([mongodb.stop(), rabbitmq.stop()]);
}
