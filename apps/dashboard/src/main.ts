import { once } from 'node:events';
import { readSettings, refuseUnknownSettings } from '@accession/config';
import { createLogger } from '@accession/logger';
import {
  EXIT,
  Monitor,
  newCommand,
  PATIENCE_MS,
  type Program,
  unlessStopped,
  whileStarting,
  withAdapters,
} from '@accession/service';
import {
  measureBacklog,
  measureSources,
  openDashboardStores,
  readAccess,
  serviceSettings,
  startDashboard,
} from './index.ts';

export const main: Program = async ({ args, layers, unknown, signal }) => {
  refuseUnknownSettings(unknown);
  const { data, host, port } = newCommand('accession dashboard', 'Shows jobs and takes uploads, until stopped.')
    .option('--data <dir>', 'the data folder')
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--port <number>', 'the port to listen on (default: 8080)')
    .parse(args, { from: 'user' })
    .opts<{ data?: string; host?: string; port?: string }>();
  const settings = readSettings(serviceSettings, [{ ACCESSION_DATA: data, HOST: host, PORT: port }, ...layers]);
  const access = readAccess(settings);
  const log = createLogger('dashboard', { level: settings.LOG_LEVEL });
  const monitor = new Monitor();
  const opening = { log, signal, monitor, patienceMs: PATIENCE_MS.service };

  await withAdapters(async (keep) => {
    const stores = await whileStarting(monitor, settings, () => openDashboardStores(settings, opening, keep));
    measureBacklog(monitor, stores.jobs);
    measureSources(monitor, stores.jobs, settings.ACCESSION_DATA);
    const { url } = await keep(startDashboard({ ...stores, log, monitor }, settings, access));
    process.stdout.write(`The dashboard is at ${url}\n`);
    if (!signal.aborted) await once(signal, 'abort');
  }).catch(unlessStopped(signal));
  return EXIT.ok;
};
