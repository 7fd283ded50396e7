import { once } from 'node:events';
import type { Settings } from '@accession/config';
import { dataFolder } from '@accession/disk';
import { openJobStore } from '@accession/jobs';
import { createLogger } from '@accession/logger';
import { PATIENCE_MS, withAdapters } from '@accession/service';
import { openStorage } from '@accession/storage';
import { readAccess } from './access/access.ts';
import { startDashboard } from './server.ts';
import type { serviceSettings } from './settings.ts';

export interface ServiceOptions {
  readonly signal: AbortSignal;
  readonly onListening: (url: string) => void;
}

/** Waits for the stores, and then answers requests until the signal fires. */
export async function runDashboard(
  settings: Settings<typeof serviceSettings>,
  { signal, onListening }: ServiceOptions,
): Promise<void> {
  const access = readAccess(settings);
  const log = createLogger('dashboard', { level: settings.LOG_LEVEL });
  const opening = { log, signal, patienceMs: PATIENCE_MS.service };
  try {
    await withAdapters(async (keep) => {
      const jobs = await keep(openJobStore(settings, opening));
      const where = { bucket: settings.QUERY_S3_BUCKET, folder: dataFolder(settings.ACCESSION_DATA).query };
      const query = await keep(openStorage(where, settings, opening));
      onListening((await keep(startDashboard({ jobs, query, log }, settings, access))).url);
      if (!signal.aborted) await once(signal, 'abort');
    });
  } catch (error) {
    // A service that is stopped while it waits for its stores has not failed.
    if (!signal.aborted) throw error;
  }
}
