import { readSettings, refuseUnknownSettings, UsageError } from '@accession/config';
import { createLogger } from '@accession/logger';
import { openNotices } from '@accession/notices';
import {
  EXIT,
  type ExitStatus,
  Monitor,
  newCommand,
  openMonitorPort,
  PATIENCE_MS,
  type Program,
  unlessStopped,
  withAdapters,
} from '@accession/service';
import { openJobStore, requireJobStore } from '@accession/stores';
import { chooseSources } from './choose.ts';
import { fetchSource } from './fetch-source.ts';
import { fetchOnSchedule, logResult } from './schedule.ts';
import { fetcherSettings } from './settings.ts';

export const main: Program = async ({ args, layers, unknown, signal }) => {
  refuseUnknownSettings(unknown);
  const call = newCommand('accession fetcher', "Fetches vendors' files for the extractor on schedule, until stopped.")
    .argument('[sources...]', 'with --once: only these')
    .option('--once', 'fetch now, and exit')
    .option('--again', 'with --once: also take what was taken before')
    .option('--data <dir>', 'the data folder')
    .parse(args, { from: 'user' });
  const { once, again, data } = call.opts<{ once?: true; again?: true; data?: string }>();
  if (!once && (again || call.args.length > 0)) throw new UsageError('sources and --again go only with --once');
  const settings = readSettings(fetcherSettings, [{ ACCESSION_DATA: data }, ...layers]);
  const chosen = once && (await chooseSources(settings.ACCESSION_DATA, call.args));
  const log = createLogger('fetcher', { level: settings.LOG_LEVEL });
  const monitor = new Monitor();
  const opening = { log, signal, monitor, patienceMs: once ? PATIENCE_MS.command : PATIENCE_MS.service };

  const work = withAdapters(async (keep): Promise<ExitStatus> => {
    await keep(openMonitorPort(monitor, settings));
    const jobs = await keep(openJobStore(settings, opening));
    await requireJobStore(jobs, settings.ACCESSION_DATA);
    const adapters = { jobs, log, monitor, notices: await keep(openNotices({ jobs, log }, settings)) };
    if (!chosen) return fetchOnSchedule(adapters, settings, signal).then(() => EXIT.ok);

    for (const fault of chosen.faults) log.error(fault);
    let hasFailed = false;
    for (const { source, profile } of chosen.sources) {
      const result = await fetchSource(adapters, settings, { source, profile, again, signal });
      logResult(adapters, source, result);
      hasFailed ||= result.failure !== undefined;
    }
    if (chosen.faults.length > 0) return EXIT.wrongCall;
    return hasFailed ? EXIT.failed : EXIT.ok;
  });
  return once ? work : work.catch(unlessStopped(signal));
};
