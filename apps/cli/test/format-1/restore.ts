import { sharedServer, startServer } from '@accession/testing';
import { installation } from '../accession.ts';
import { elsewhere, UPGRADE_TIME } from './elsewhere.ts';
import { kept, restoreFolder, type StoreName } from './kept-files.ts';
import { expireLeases, restoreMongoDb } from './mongodb.ts';
import { restoreRabbitMq } from './rabbitmq.ts';
import { restoreVirtuoso } from './virtuoso.ts';

// Queues are named after jobs, whose ids are fixed, so each test file needs a broker of its own.
let broker;

/**
 * An installation that holds a kept store, with its settings as `env` and what the released program `printed`.
 * Its clock is at `UPGRADE_TIME`. A test file can use one store with servers at a time.
 */
export async function restore(store: StoreName, settings = {}) {
  const servers = store === 'embedded' ? {} : await restoreServers(store);
  const env = { ...elsewhere(UPGRADE_TIME, 'upgraded'), ...servers, ...settings };
  const accession = installation(env);
  if (store !== 'melinda') restoreFolder(store, accession.cwd);
  return { ...accession, env, printed: JSON.parse(kept(store, 'printed.json')) };
}

async function restoreServers(store: StoreName) {
  broker ??= startServer('rabbitmq');
  const [mongodb, rabbitmq] = await Promise.all([sharedServer('mongodb'), broker]);
  await restoreMongoDb(mongodb, kept(store, 'mongodb.json'));
  await expireLeases(mongodb);
  await restoreRabbitMq(rabbitmq, kept(store, 'rabbitmq.json'));
  const env = { MONGO_URI: mongodb.url, MONGO_DATABASE: mongodb.database, AMQP_URL: rabbitmq.url };
  if (store === 'melinda') return env;

  const virtuoso = await sharedServer('virtuoso');
  await restoreVirtuoso(virtuoso, kept(store, 'virtuoso.nq'));
  return { ...env, MU_SPARQL_ENDPOINT: virtuoso.url, CATALOGUE_GRAPH: virtuoso.graph };
}
