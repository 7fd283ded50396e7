import type { AddressInfo } from 'node:net';
import { type CronPattern, runOnSchedule } from '@accession/service';
import { type Api, listen } from './http-api.ts';
import type { ServiceSettings } from './settings.ts';

/** Exports on the schedule and when asked over HTTP, and retries what failed, until the signal fires. */
export async function runExportService(
  service: Api,
  settings: ServiceSettings,
  { signal }: { readonly signal: AbortSignal },
): Promise<void> {
  const { runner, log } = service;
  const server = await listen(service, settings);
  log.info({ port: (server.address() as AddressInfo).port, schedule: settings.EXPORT_CRON_PATTERN.text }, 'listening');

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
  ]);
  await runner.idle();
  server.close().closeAllConnections();
}
