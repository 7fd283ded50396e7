import { readSettings } from '@accession/config';
import { serviceSettings as dashboardSettings, readAccess } from '@accession/dashboard';
import { readDestinations } from '@accession/forwarder';
import { createLogger } from '@accession/logger';
import { readPublishing } from '@accession/publishing';
import { EXIT, Monitor, PATIENCE_MS, unlessStopped, whileStarting, withAdapters } from '@accession/service';
import type { Command } from '../command.ts';
import { print, printJson } from '../output/print.ts';
import { checkOperationFlag, openPipeline, readPipelineSettings } from '../pipeline.ts';
import { startDashboardThread } from '../serving/dashboard-thread.ts';
import { runServices } from '../serving/services.ts';
import { serveSettings } from '../serving/settings.ts';

interface ServeFlags {
  readonly host?: string;
  readonly port?: string;
  readonly operation?: 'CREATE' | 'UPDATE';
}

export const serve: Command<ServeFlags> = async ({ flags, layers, signal }) => {
  const { host: HOST, port: PORT, operation } = flags;
  const settings = { ...readPipelineSettings(layers), ...readSettings(serveSettings, layers) };
  const dashboard = readSettings(dashboardSettings, [{ HOST, PORT }, ...layers]);
  // The dashboard checks this too, but by then the port has been opened and the stores have been made.
  readAccess(dashboard);
  await readPublishing(settings);
  await readDestinations(settings.ACCESSION_DATA);
  checkOperationFlag(settings, operation);
  const log = createLogger('accession', { level: settings.LOG_LEVEL });

  const monitor = new Monitor();
  const opening = { log, signal, monitor, patienceMs: PATIENCE_MS.service };

  await withAdapters(async (keep) => {
    const pipeline = {
      ...(await whileStarting(monitor, dashboard, () => openPipeline(settings, opening, keep))),
      monitor,
    };
    const work = { settings: dashboard, hasCatalogue: pipeline.catalogue !== undefined };
    const { url } = await keep(startDashboardThread(work, monitor, signal));
    await (flags.json ? printJson({ url }) : print([`The dashboard is at ${url}`]));
    await runServices(pipeline, settings, { request: { target: pipeline.target.name, operation }, signal });
  }).catch(unlessStopped(signal));
  return EXIT.ok;
};
