import { setMaxListeners } from 'node:events';
import { measureBacklog, measureSources } from '@accession/dashboard';
import { measureExports } from '@accession/export-generator';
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
import { type Monitor, untilDone } from '@accession/service';
import { measureStash } from '@accession/stasher';
import type { Pipeline } from '../pipeline.ts';
import { keepPublishing } from './publishing.ts';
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

  await Promise.all([
    untilDone('watching the inbox', watch, () => watchInbox(pipeline, settings, { ...options, onResult })),
    untilDone('taking uploads', watch, () => watchUploads(pipeline, settings, options)),
    fetchOnSchedule(pipeline, settings, signal),
    watchFetched(pipeline, settings, options),
    watchProfiles(pipeline, settings, options),
    watchDeadReaders(pipeline, settings, signal),
    untilDone('importing', watch, () => importJobs({ ...pipeline, onChunk }, settings, { signal })),
    keepPublishing(pipeline, settings, signal),
    catalogue && forward({ ...pipeline, catalogue, onSent: noticesOfSends(pipeline.notices) }, settings, signal),
  ]);
}
