import { counted, readSettings, refuseUnknownSettings, UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';
import type { JobStore } from '@accession/jobs';
import { createLogger, type Logger } from '@accession/logger';
import {
  EXIT,
  Monitor,
  openMonitorPort,
  PATIENCE_MS,
  type Program,
  unlessStopped,
  withAdapters,
} from '@accession/service';
import { openExistingJobStore, requireBuckets, requireJobStore } from '@accession/stores';
import { parseCall } from './command-line.ts';
import { rangeOf } from './day-range.ts';
import { dayOf } from './days.ts';
import { followLedger } from './follow-ledger.ts';
import { measureStash } from './metrics.ts';
import { readProfile } from './profile.ts';
import { DayIndex } from './query/day-index.ts';
import { stashOnSchedule } from './schedule.ts';
import { type StasherSettings, stasherSettings } from './settings.ts';
import type { OpenSource } from './sources/deposit-source.ts';
import { lagottoSource } from './sources/lagotto.ts';
import { ledgerSource } from './sources/ledger.ts';
import type { Buckets } from './stash.ts';
import { openBuckets, underLease } from './stash.ts';
import { stashDays, type TaskReport } from './stash-days.ts';

export const main: Program = async ({ args, layers, unknown, signal }) => {
  refuseUnknownSettings(unknown);
  const { command, data, profile, ...choice } = parseCall(args);
  const range = rangeOf(choice, command.days, dayOf(new Date()));
  const fromProfile = profile === undefined ? undefined : await readProfile(profile);
  const settings = readSettings(stasherSettings, [{ ACCESSION_DATA: data }, ...layers, fromProfile?.layer ?? {}]);
  const log = createLogger('stasher', { level: settings.LOG_LEVEL });
  for (const warning of fromProfile?.warnings ?? []) log.warn(warning);
  const stays = command.name === 'schedule';
  const monitor = new Monitor();
  const opening = { log, signal, monitor, patienceMs: stays ? PATIENCE_MS.service : PATIENCE_MS.command };

  const work = withAdapters(async (keep) => {
    await keep(openMonitorPort(monitor, settings));
    const jobs = await keep(openExistingJobStore(settings, opening));
    const openSource = command.archive ? chooseSource(settings, jobs) : undefined;
    const adapters = { ...(await keep(openBuckets(settings, opening))), jobs, log };
    const fromLedger = jobs !== undefined && !settings.LAGOTTO_INSTANCE_URL;
    if (fromLedger) {
      await requireJobStore(jobs, settings.ACCESSION_DATA);
      await requireBuckets(jobs, settings, command.publish ? undefined : ['ARCHIVE_S3_BUCKET']);
    }
    measureStash(monitor, adapters);
    const onReport = (report: TaskReport): void => printReport(report, adapters);
    if (stays && settings.STASH_AFTER_JOBS) {
      if (!jobs || settings.LAGOTTO_INSTANCE_URL) {
        throw new UsageError('STASH_AFTER_JOBS is for deposits from the ledger: unset it, or LAGOTTO_INSTANCE_URL');
      }
      await followLedger({ ...adapters, jobs }, settings, { signal });
      return EXIT.ok;
    }
    if (stays && openSource) {
      await stashOnSchedule(adapters, settings, { openSource, fromLedger, choice, signal, onReport });
      return EXIT.ok;
    }
    const report = await underLease(adapters, settings, { signal }, async (stash) =>
      stashDays(stash, settings, await DayIndex.read(stash.query), {
        ...range,
        source: await openSource?.(stash),
        publish: command.publish,
        fromLedger,
      }),
    );
    onReport(report);
    if (report.hasWrongPublishFile) return EXIT.wrongCall;
    return report.failures.length > 0 ? EXIT.failed : EXIT.ok;
  });
  return stays ? work.catch(unlessStopped(signal)) : work;
};

function chooseSource(settings: StasherSettings, jobs: JobStore | undefined): OpenSource {
  const { LAGOTTO_INSTANCE_URL: url, LAGOTTO_RETRY_SECONDS: retrySeconds } = settings;
  if (url) return async () => lagottoSource({ url, retrySeconds, timeoutSeconds: settings.LAGOTTO_TIMEOUT_SECONDS });
  if (jobs) return (stash) => ledgerSource(jobs, stash, settings);
  throw new UsageError(
    `there is nothing to archive from: LAGOTTO_INSTANCE_URL is not set, and ${dataFolder(settings.ACCESSION_DATA).root} holds no ledger`,
  );
}

function printReport(
  { archived, published, failures }: TaskReport,
  { archive, query, log }: Buckets & { log: Logger },
): void {
  const print = (day: string, partial: boolean, done: string): void =>
    void process.stdout.write(`${day}${partial ? ' (partial)' : ''}: ${done}\n`);
  for (const { day, partial, deposits } of archived) {
    print(day, partial, `${counted(deposits, 'deposit')} archived in ${archive.location}`);
  }
  for (const { day, partial, events, files } of published) {
    print(
      day,
      partial,
      `${counted(events, 'event')} published in ${query.location}, ${counted(files, 'file')} written`,
    );
  }
  for (const failure of failures) log.error(failure);
  if (archived.length + published.length + failures.length === 0) log.info('no day needed writing');
}
