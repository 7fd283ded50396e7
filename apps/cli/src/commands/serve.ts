import { readSettings, UsageError } from '@accession/config';
import { readAccess, startDashboard } from '@accession/dashboard';
import { createLogger } from '@accession/logger';
import { EXIT, PATIENCE_MS, withAdapters } from '@accession/service';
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

  try {
    await withAdapters(async (keep) => {
      const pipeline = await openPipeline(settings, { log, signal, patienceMs: PATIENCE_MS.service }, keep);
      const { url } = await keep(startDashboard(pipeline, settings, access));
      await (flags.json ? printJson({ url }) : print([`The dashboard is at ${url}`]));
      await runServices(pipeline, settings, { request: { target: pipeline.target.name, operation }, signal });
    });
  } catch (error) {
    // A service that is stopped while it waits for its stores has not failed.
    if (!signal.aborted) throw error;
  }
  return EXIT.ok;
};
