import { setMaxListeners } from 'node:events';
import { measureBacklog, measureSources } from '@accession/dashboard';
import { exportIfChanged, hasWrongPublishFile, measureExports, watchPublishing } from '@accession/export-generator';
import {
  measureDeliveries,
  type RecordsOptions,
  watchDeadReaders,
  watchFetched,
  watchInbox,
  watchProfiles,
  watchUploads,
} from '@accession/extractor';
import { fetchOnSchedule } from '@accession/fetcher';
import { forward, measureDestinations, noticesOfSends } from '@accession/forwarder';
import { importJobs, measureImports } from '@accession/importer';
import { watchFinishedJobs } from '@accession/jobs';
import { unknownSources } from '@accession/publishing';
import { type Monitor, OnDemand, runOnSchedule, untilDone } from '@accession/service';
import { followLedger, measureStash } from '@accession/stasher';
import { claimDataFolder } from '@accession/stores';
import type { Pipeline } from '../pipeline.ts';
import type { ServeSettings } from './settings.ts';

/** Runs the services side by side, and returns when the signal has fired and each has ended its step. */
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
  measureSources(monitor, jobs, settings.ACCESSION_DATA);
  measureExports(monitor, settings);
  measureStash(monitor, pipeline);
  measureDestinations(monitor, jobs, settings.ACCESSION_DATA);

  const dumps = new OnDemand('writing the dumps', watch, async () => {
    await claimDataFolder(jobs, settings.ACCESSION_DATA);
    if (await hasWrongPublishFile(settings)) return;
    const exported = catalogue && (await exportIfChanged({ ...pipeline, catalogue }, settings, { signal }));
    if (!exported?.written) return;
    log.info({ files: exported.files }, 'wrote the dumps');
    for (const sentence of await unknownSources(settings, await jobs.sources())) log.warn(sentence);
  });

  await Promise.all([
    untilDone('watching the inbox', watch, () => watchInbox(pipeline, settings, { ...options, onResult })),
    untilDone('taking uploads', watch, () => watchUploads(pipeline, settings, options)),
    fetchOnSchedule(pipeline, settings, signal),
    watchFetched(pipeline, settings, options),
    watchProfiles(pipeline, settings, options),
    watchDeadReaders(pipeline, settings, signal),
    untilDone('importing', watch, () => importJobs({ ...pipeline, onChunk }, settings, { signal })),
    untilDone('following the jobs', watch, () => watchFinishedJobs(jobs, signal, () => dumps.ask())),
    watchPublishing(settings, watch, () => dumps.ask()),
    runOnSchedule(settings.EXPORT_CRON_PATTERN, async () => dumps.ask(), { zone: 'local', signal }),
    followLedger(pipeline, settings, { signal }),
    catalogue && forward({ ...pipeline, catalogue, onSent: noticesOfSends(pipeline.notices) }, settings, signal),
  ]);
  await dumps.idle();
}
