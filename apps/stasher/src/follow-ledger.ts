import { type JobStore, watchFinishedJobs } from '@accession/jobs';
import { OnDemand, runOnSchedule, untilDone } from '@accession/service';
import type { StasherSettings, StashSettings } from './settings.ts';
import { stashLedger } from './stash-ledger.ts';
import type { StashAdapters, StashOptions } from './turn.ts';

/** Stashes all days up to now: at the start, after each job and at each tick, until the signal fires. */
export async function followLedger(
  adapters: StashAdapters & { readonly jobs: JobStore },
  settings: StashSettings & Pick<StasherSettings, 'STASH_CRON_PATTERN'>,
  { signal }: StashOptions,
): Promise<void> {
  const { jobs, log } = adapters;
  const queryApi = new OnDemand('writing the query API', { log, signal }, async () => {
    const { days } = await stashLedger(adapters, settings, { signal });
    if (days.length > 0) log.info({ days: days.length }, 'wrote the query API');
  });
  await Promise.all([
    untilDone('following the jobs', { log, signal }, () => watchFinishedJobs(jobs, signal, () => queryApi.ask())),
    runOnSchedule(settings.STASH_CRON_PATTERN, async () => queryApi.ask(), { zone: 'UTC', signal }),
  ]);
  await queryApi.idle();
}
