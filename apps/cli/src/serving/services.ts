import { setMaxListeners } from 'node:events';
import { measureBacklog } from '@accession/dashboard';
import { exportIfChanged, measureExports } from '@accession/export-generator';
import { measureDeliveries, type RecordsOptions, watchInbox, watchUploads } from '@accession/extractor';
import { importJobs, measureImports } from '@accession/importer';
import { type Monitor, runOnSchedule } from '@accession/service';
import { measureStash, stashLedger } from '@accession/stasher';
import type { Pipeline } from '../pipeline.ts';
import { watchFinishedJobs } from './finished-jobs.ts';
import type { ServeSettings } from './settings.ts';
import { OnDemand, untilDone } from './steps.ts';

/** Runs the four services side by side, and returns when the signal has fired and each has ended its step. */
export async function runServices(
  pipeline: Pipeline & { readonly monitor: Monitor },
  settings: ServeSettings,
  options: RecordsOptions,
): Promise<void> {
  const { catalogue, jobs, log, monitor } = pipeline;
  const { signal } = options;
  const watch = { log, signal };
  setMaxListeners(0, signal);
  const onResult = measureDeliveries(monitor);
  const onChunk = measureImports(monitor, pipeline);
  measureBacklog(monitor, jobs);
  measureExports(monitor, settings);
  measureStash(monitor, pipeline);

  const dumps = new OnDemand('writing the dumps', watch, async () => {
    const exported = catalogue && (await exportIfChanged({ ...pipeline, catalogue }, settings, { signal }));
    if (exported?.written) log.info({ files: exported.files }, 'wrote the dumps');
  });
  const queryApi = new OnDemand('writing the query API', watch, async () => {
    const { days } = await stashLedger(pipeline, settings, { signal });
    if (days.length > 0) log.info({ days: days.length }, 'wrote the query API');
  });
  const publish = (): void => {
    dumps.ask();
    queryApi.ask();
  };

  await Promise.all([
    untilDone('watching the inbox', watch, () => watchInbox(pipeline, settings, { ...options, onResult })),
    untilDone('taking uploads', watch, () => watchUploads(pipeline, settings, options)),
    untilDone('importing', watch, () => importJobs({ ...pipeline, onChunk }, settings, { signal })),
    untilDone('following the jobs', watch, () => watchFinishedJobs(jobs, signal, publish)),
    runOnSchedule(settings.EXPORT_CRON_PATTERN, async () => dumps.ask(), { zone: 'local', signal }),
    runOnSchedule(settings.STASH_CRON_PATTERN, async () => queryApi.ask(), { zone: 'UTC', signal }),
  ]);
  await Promise.all([dumps.idle(), queryApi.idle()]);
}
