// What works without vitest, for the benchmarks.
export { makeCertificate } from './certificate.ts';
export { collect } from './collect.ts';
export { eventually } from './eventually.ts';
export { type Koha, type KohaFault, type KohaRequest, startKoha } from './koha/koha.ts';
export { type Lagotto, type PageFault, type PageRequest, startLagotto } from './lagotto/lagotto.ts';
export { sampleDeposits } from './lagotto/sample-deposits.ts';
export { startProxy, type TcpProxy } from './proxy.ts';
export type { LoadRequest } from './record-load-api/protocol.ts';
export { type RecordLoadApi, startRecordLoadApi } from './record-load-api/record-load-api.ts';
export { seededRandom } from './seeded-random.ts';
export { type JmsConsumer, type JmsMessage, startJmsConsumer } from './servers/jms-consumer.ts';
export { createBucket } from './servers/minio.ts';
export { freePort } from './servers/ports.ts';
export { createCore, solrDocuments } from './servers/solr.ts';
export {
  isInstalled,
  type Namespaced,
  namespaceOn,
  type Server,
  type ServerName,
  type ServerOptions,
  startServer,
} from './servers/start-server.ts';
export { type AppOptions, type AppResult, type RunningApp, spawnApp, spawnNode } from './spawn-app.ts';
