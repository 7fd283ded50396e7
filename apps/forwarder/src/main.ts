import { openCatalogue } from '@accession/catalogue';
import { readSettings, refuseUnknownSettings } from '@accession/config';
import { createLogger } from '@accession/logger';
import { openNotices } from '@accession/notices';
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
import { measureDestinations } from './metrics.ts';
import { noticesOfSends } from './notices-of-sends.ts';
import { forward } from './service.ts';
import { forwarderSettings } from './settings.ts';

export const main: Program = async ({ args, layers, unknown, signal }) => {
  refuseUnknownSettings(unknown);
  const { data } = newCommand('accession forwarder', 'Keeps the destinations in step with the catalogue.')
    .option('--data <dir>', 'the data folder')
    .parse(args, { from: 'user' })
    .opts();
  const settings = readSettings(forwarderSettings, [{ ACCESSION_DATA: data }, ...layers]);
  const log = createLogger('forwarder', { level: settings.LOG_LEVEL });
  const monitor = new Monitor();
  const opening = { log, signal, monitor, patienceMs: PATIENCE_MS.service };

  return withAdapters(async (keep) => {
    await keep(openMonitorPort(monitor, settings));
    const jobs = await keep(openJobStore(settings, opening));
    const catalogue = await keep(openCatalogue(settings, opening));
    await requireJobStore(jobs, settings.ACCESSION_DATA);
    await requireCatalogue({ jobs, catalogue }, settings, signal);
    measureDestinations(monitor, jobs, settings.ACCESSION_DATA);
    const onSent = noticesOfSends(await keep(openNotices({ jobs, log }, settings)));
    await forward({ jobs, catalogue, log, onSent }, settings, signal);
    return EXIT.ok;
  }).catch(unlessStopped(signal));
};
