import { exportIfChanged, hasWrongPublishFile, watchPublishing } from '@accession/export-generator';
import { watchFinishedJobs } from '@accession/jobs';
import { unknownSources } from '@accession/publishing';
import { messageOf, OnDemand, runOnSchedule, untilDone } from '@accession/service';
import { followLedger } from '@accession/stasher';
import { claimDataFolder } from '@accession/stores';
import { clearLeftForLater, markLeftForLater } from '../left-for-later.ts';
import type { Pipeline } from '../pipeline.ts';
import type { ServeSettings } from './settings.ts';

/** Writes the dumps and the query API as `PUBLISH_WHEN` says, until the signal fires. */
export async function keepPublishing(pipeline: Pipeline, settings: ServeSettings, signal: AbortSignal): Promise<void> {
  const afterJobs = settings.PUBLISH_WHEN === 'after-jobs';
  const writes = settings.PUBLISH_WHEN !== 'never';
  await Promise.all([
    writes && keepDumpsUpToDate(pipeline, settings, signal),
    writes && followLedger(pipeline, settings, { signal, afterJobs }),
    !afterJobs && markLeftForLaterAfterJobs(pipeline, settings, signal),
  ]);
}

async function keepDumpsUpToDate(pipeline: Pipeline, settings: ServeSettings, signal: AbortSignal): Promise<void> {
  const { catalogue, jobs, log } = pipeline;
  const watch = { log, signal };
  const afterJobs = settings.PUBLISH_WHEN === 'after-jobs';
  const dumps = new OnDemand('writing the dumps', watch, async () => {
    await claimDataFolder(jobs, settings.ACCESSION_DATA);
    if (await hasWrongPublishFile(settings)) return;
    if (afterJobs) await clearLeftForLater(jobs);
    const exported = catalogue && (await exportIfChanged({ ...pipeline, catalogue }, settings, { signal }));
    if (!exported?.written) return;
    log.info({ files: exported.files }, 'wrote the dumps');
    for (const sentence of await unknownSources(settings, await jobs.sources())) log.warn(sentence);
  });

  await Promise.all([
    untilDone('following the jobs', watch, async () => {
      if (afterJobs) await watchFinishedJobs(jobs, signal, () => dumps.ask());
      // A tick may have passed, or publish.yaml have changed, while nothing was running.
      else if ((await jobs.list({ last: 1 })).length > 0) dumps.ask();
    }),
    watchPublishing(settings, watch, () => dumps.ask()),
    runOnSchedule(settings.EXPORT_CRON_PATTERN, async () => dumps.ask(), { zone: 'local', signal }),
  ]);
  await dumps.idle();
}

async function markLeftForLaterAfterJobs(
  { jobs, log }: Pipeline,
  settings: ServeSettings,
  signal: AbortSignal,
): Promise<void> {
  const watch = { log, signal };
  const note = async (): Promise<void> => {
    await claimDataFolder(jobs, settings.ACCESSION_DATA);
    await markLeftForLater(jobs);
  };
  const noting = new OnDemand('noting that the dumps wait', watch, note);
  await untilDone('following the jobs', watch, () => watchFinishedJobs(jobs, signal, () => noting.ask()));
  await noting.idle();
  // A job may have ended since the last look.
  await note().catch((error) => log.warn(`noting that the dumps wait failed: ${messageOf(error)}`));
}
