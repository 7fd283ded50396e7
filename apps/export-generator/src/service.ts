import { UsageError } from '@accession/config';
import { type JobStore, watchFinishedJobs } from '@accession/jobs';
import { type CronPattern, OnDemand, runOnSchedule, untilDone } from '@accession/service';
import { type Api, listen } from './http-api.ts';
import type { ServiceSettings } from './settings.ts';
import { hasWrongPublishFile, watchPublishing } from './watch-publishing.ts';

interface Service extends Api {
  readonly jobs?: JobStore | undefined;
}

/** Exports on the schedule, when asked over HTTP and when `publish.yaml` changes, and retries what failed, until the signal fires. */
export async function runExportService(
  service: Service,
  settings: ServiceSettings,
  { signal }: { readonly signal: AbortSignal },
): Promise<void> {
  const { runner, jobs, log } = service;
  if (settings.EXPORT_AFTER_JOBS && !jobs) {
    throw new UsageError(
      'EXPORT_AFTER_JOBS is set, and there are no jobs to follow: set MONGO_URI, or the data folder',
    );
  }
  const server = await listen(service, settings);
  log.info({ port: server.address.port, schedule: settings.EXPORT_CRON_PATTERN.text }, 'listening');

  const exportNow = async (): Promise<void> => {
    if (!(await runner.start())) log.info('the scheduled export is skipped, since one is running');
  };
  const every = (pattern: CronPattern, work: () => Promise<void>): Promise<void> => {
    const logged = (): Promise<void> =>
      work().catch((err: unknown) => log.error({ err }, 'no export could be started'));
    return runOnSchedule(pattern, logged, { zone: 'local', signal });
  };
  await Promise.all([
    every(settings.EXPORT_CRON_PATTERN, exportNow),
    every(settings.RETRY_CRON_PATTERN, () => runner.retryScheduled()),
    exportAfterChanges(service, settings, signal),
  ]);
  await runner.idle();
  await server.close();
}

async function exportAfterChanges(
  { runner, jobs, log }: Service,
  settings: ServiceSettings,
  signal: AbortSignal,
): Promise<void> {
  const watch = { log, signal };
  let [jobsEnded, jobsExported] = [0, 0];
  const dumps = new OnDemand('starting an export', watch, async () => {
    // One that is running may have begun before the change.
    await runner.idle();
    const ended = jobsEnded;
    if (await hasWrongPublishFile(settings)) return;
    if (ended === jobsExported && !(await runner.isPublishingChanged())) return;
    if (!(await runner.start())) throw new Error('another is running');
    jobsExported = ended;
  });
  const afterJob = (): void => {
    jobsEnded++;
    dumps.ask();
  };
  // The file or EXCLUDE_SOURCES may have changed while the service was not running.
  dumps.ask();
  await Promise.all([
    watchPublishing(settings, watch, () => dumps.ask()),
    settings.EXPORT_AFTER_JOBS &&
      jobs &&
      untilDone('following the jobs', watch, () => watchFinishedJobs(jobs, signal, afterJob)),
  ]);
  await dumps.idle();
}
