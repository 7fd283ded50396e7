import { readSettings, UsageError } from '@accession/config';
import { readAccess, startDashboard } from '@accession/dashboard';
import { createLogger } from '@accession/logger';
import { EXIT, Monitor, PATIENCE_MS, unlessStopped, whileStarting, withAdapters } from '@accession/service';
import type { Command } from '../command.ts';
import { print, printJson } from '../output/print.ts';
import { openPipeline, readPipelineSettings } from '../pipeline.ts';
import { runServices } from '../serving/services.ts';
import { serveSettings } from '../serving/settings.ts';

interface ServeFlags {
  readonly host?: string;
  readonly port?: string;
  readonly operation?: 'CREATE' | 'UPDATE';
}

export const serve: Command<ServeFlags> = async ({ flags, layers, signal }) => {
  const { host: HOST, port: PORT, operation } = flags;
  const settings = { ...readPipelineSettings(layers), ...readSettings(serveSettings, [{ HOST, PORT }, ...layers]) };
  const access = readAccess(settings);
  if (settings.recordLoad && !operation) {
    throw new UsageError('record-load-api cannot tell new records from old: give --operation CREATE or UPDATE');
  }
  if (operation && !settings.recordLoad)
    throw new UsageError('--operation is for record-load-api: set RECORD_LOAD_URL');
  const log = createLogger('accession', { level: settings.LOG_LEVEL });

  const monitor = new Monitor();
  const opening = { log, signal, monitor, patienceMs: PATIENCE_MS.service };

  await withAdapters(async (keep) => {
    const pipeline = {
      ...(await whileStarting(monitor, settings, () => openPipeline(settings, opening, keep))),
      monitor,
    };
    const { url } = await keep(startDashboard(pipeline, settings, access));
    await (flags.json ? printJson({ url }) : print([`The dashboard is at ${url}`]));
    await runServices(pipeline, settings, { request: { target: pipeline.target.name, operation }, signal });
  }).catch(unlessStopped(signal));
  return EXIT.ok;
};
