import { readSettings, type Settings, UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';
import type { Job, JobStore } from '@accession/jobs';
import { withAdapters } from '@accession/service';
import { jobStoreSettings, openExistingJobStore } from '@accession/stores';
import type { Call } from './command.ts';
import { commandSettings, openingFor } from './command.ts';

export const jobCommandSettings = { ...jobStoreSettings, ...commandSettings };

/** Opens the job store for a command that looks at jobs. It makes no data folder where there is none. */
export function withJobStore<T>(
  { layers, signal }: Call,
  work: (jobs: JobStore, settings: Settings<typeof jobCommandSettings>) => Promise<T>,
): Promise<T> {
  const settings = readSettings(jobCommandSettings, layers);
  return withAdapters(async (keep) => {
    const jobs = await keep(openExistingJobStore(settings, openingFor(settings, signal)));
    if (jobs) return work(jobs, settings);
    throw noJobsError(settings.ACCESSION_DATA);
  });
}

export function noJobsError(data: string): UsageError {
  return new UsageError(
    `there are no jobs in ${dataFolder(data).root}: import a delivery with "accession run", or give --data`,
  );
}

/** Finds a job by its id, or by as much of the beginning as tells it from the others. */
export async function findJob(jobs: JobStore, id = ''): Promise<Job> {
  const found = id === '' ? [] : await jobs.list({ idPrefix: id, last: 10 });
  const job = found.length === 1 ? found[0] : await jobs.get(id);
  if (job) return job;
  if (found.length === 0) throw new UsageError(`there is no job "${id}": "accession jobs" lists them`);
  throw new UsageError(`"${id}" could be any of these jobs: ${found.map(({ id }) => id).join(', ')}`);
}
