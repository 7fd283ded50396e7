import { type JobStore, watchFinishedJobs } from '@accession/jobs';
import { OnDemand, runOnSchedule, untilDone } from '@accession/service';
import { WrongPublishFile } from './query/recipe.ts';
import type { StasherSettings, StashSettings } from './settings.ts';
import type { StashAdapters, StashOptions } from './stash.ts';
import { stashLedger } from './stash-ledger.ts';
import { watchPublishFile } from './watch-publish-file.ts';

/** Stashes all days up to now: at the start, after each job, at each tick and when `publish.yaml` changes, until the signal fires. */
export async function followLedger(
  adapters: StashAdapters & { readonly jobs: JobStore },
  settings: StashSettings & Pick<StasherSettings, 'STASH_CRON_PATTERN'>,
  { signal, afterJobs = true }: StashOptions & { readonly afterJobs?: boolean },
): Promise<void> {
  const { jobs, log } = adapters;
  const queryApi = new OnDemand('writing the query API', { log, signal }, async () => {
    try {
      const { days } = await stashLedger(adapters, settings, { signal });
      if (days.length > 0) log.info({ days: days.length }, 'wrote the query API');
    } catch (error) {
      // Trying again after ever longer waits would delay the run that the mended file asks for.
      if (!(error instanceof WrongPublishFile)) throw error;
      log.error(`the query API is left as it is: ${error.message}`);
    }
  });
  await Promise.all([
    afterJobs &&
      untilDone('following the jobs', { log, signal }, () => watchFinishedJobs(jobs, signal, () => queryApi.ask())),
    watchPublishFile(settings.ACCESSION_DATA, signal, () => queryApi.ask()),
    runOnSchedule(settings.STASH_CRON_PATTERN, async () => queryApi.ask(), { zone: 'UTC', signal }),
  ]);
  await queryApi.idle();
}
