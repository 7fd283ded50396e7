import { openCatalogue } from '@accession/catalogue';
import { readSettings, refuseUnknownSettings } from '@accession/config';
import type { Target } from '@accession/jobs';
import { createLogger } from '@accession/logger';
import { recordLoadTarget } from '@accession/melinda';
import { openNotices } from '@accession/notices';
import { openQueue } from '@accession/queue';
import {
  EXIT,
  Monitor,
  newCommand,
  openMonitorPort,
  PATIENCE_MS,
  type Program,
  unlessStopped,
  withAdapters,
} from '@accession/service';
import { openJobStore, requireCatalogue, requireJobStore } from '@accession/stores';
import { catalogueTarget, importJobs, measureImports } from './index.ts';
import { importerSettings, targetSettings } from './settings.ts';

export const main: Program = async ({ args, layers: given, unknown, signal }) => {
  refuseUnknownSettings(unknown);
  const { data } = newCommand(
    'accession importer',
    'Loads ready jobs into record-load-api or the catalogue, until stopped.',
  )
    .option('--data <dir>', 'the data folder')
    .parse(args, { from: 'user' })
    .opts<{ data?: string }>();
  const layers = [{ ACCESSION_DATA: data }, ...given];
  const { TARGET } = readSettings(targetSettings, layers);
  const settings =
    TARGET === 'catalogue'
      ? { ...readSettings(importerSettings.catalogue, layers), TARGET }
      : { ...readSettings(importerSettings['record-load-api'], layers), TARGET };
  const log = createLogger('importer', { level: settings.LOG_LEVEL });
  const monitor = new Monitor();
  const opening = { log, signal, monitor, patienceMs: PATIENCE_MS.service };

  await withAdapters(async (keep) => {
    await keep(openMonitorPort(monitor, settings));
    const jobs = await keep(openJobStore(settings, opening));
    const queue = await keep(openQueue(settings, opening));
    const openTarget = async (): Promise<Target> => {
      if (settings.TARGET === 'record-load-api') return recordLoadTarget(settings, log);
      const catalogue = await keep(openCatalogue(settings, opening));
      await requireJobStore(jobs, settings.ACCESSION_DATA);
      await requireCatalogue({ jobs, catalogue }, settings, signal);
      return catalogueTarget({ jobs, catalogue }, settings);
    };
    const target = await openTarget();
    await keep(openNotices({ jobs, log }, settings));
    log.info({ target: target.name }, 'waiting for jobs');
    const onChunk = measureImports(monitor, { jobs, queue, target });
    await importJobs({ jobs, queue, target, log, onChunk }, settings, { signal });
  }).catch(unlessStopped(signal));
  return EXIT.ok;
};
