import { eventually, startServer } from '@accession/testing/standalone';
import { keep, keepFolder } from '../kept-files.ts';
import { dumpMongoDb, expireLeases, withDatabase } from '../mongodb.ts';
import { dumpRabbitMq } from '../rabbitmq.ts';
import { dumpVirtuoso, KEPT_GRAPH } from '../virtuoso.ts';
import { startGate } from './gate.ts';
import { CHUNK_IN_DOUBT, makeHistory } from './history.ts';
import { released } from './released.ts';

export async function makeServers(checkout: string) {
  const [mongodb, rabbitmq, virtuoso] = await Promise.all(
    ['mongodb', 'rabbitmq', 'virtuoso'].map((name) => startServer(name)),
  );
  const gate = await startGate(virtuoso.url);
  const accession = released(checkout, {
    ...{ MONGO_URI: mongodb.url, MONGO_DATABASE: mongodb.database, AMQP_URL: rabbitmq.url },
    ...{ MU_SPARQL_ENDPOINT: gate.url, CATALOGUE_GRAPH: KEPT_GRAPH },
  });

  /** The importer writes the format version before and after each chunk. The write after the one in doubt is held. */
  async function killInDoubt(args) {
    let marksLeft = 2 * (CHUNK_IN_DOUBT + 1);
    gate.holds = (request) => /INSERT.*formatVersion/s.test(request) && --marksLeft === 0;
    const running = accession.start(...args);
    const { job } = await withDatabase(mongodb, async (database) => {
      const counted = { queueItemState: 'IMPORTING', 'accession.parts.UPSERT.chunks': CHUNK_IN_DOUBT };
      await eventually(async () => marksLeft === 0 && (await database.collection('bulk').countDocuments(counted)) > 0);
      await running.kill();
      const inDoubt = { chunk: CHUNK_IN_DOUBT, outcomes: { $exists: true }, committedAt: { $exists: false } };
      return database.collection('ledger').findOne(inDoubt);
    });
    return { id: job };
  }

  async function keepStore(halfDone) {
    keepFolder('servers', accession.cwd);
    keep('servers', 'mongodb.json', await dumpMongoDb(mongodb));
    keep('servers', 'virtuoso.nq', await dumpVirtuoso(virtuoso));
    keep('servers', 'rabbitmq.json', await dumpRabbitMq(rabbitmq, [`UPSERT.${halfDone}`]));
    await expireLeases(mongodb);
  }

  await makeHistory('servers', accession, { killInDoubt, keepStore });
  await Promise.all([mongodb, rabbitmq, virtuoso].map((server) => server.stop()));
}
