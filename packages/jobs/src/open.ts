import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '@accession/config';
import { dataFolder, dataSettings } from '@accession/disk';
import type { Opening } from '@accession/service';
import { SqliteJobStore } from './sqlite/sqlite-job-store.ts';
import type { JobStore } from './store.ts';

export const jobStoreSettings = { ...dataSettings };
type JobStoreSettings = Settings<typeof jobStoreSettings>;

export function openJobStore(settings: JobStoreSettings, _opening: Opening): Promise<JobStore> {
  return SqliteJobStore.open(embeddedPath(settings));
}

/** For those who only read: it makes no store where there is none. */
export async function openExistingJobStore(
  settings: JobStoreSettings,
  opening: Opening,
): Promise<JobStore | undefined> {
  return existsSync(embeddedPath(settings)) ? openJobStore(settings, opening) : undefined;
}

function embeddedPath(settings: JobStoreSettings): string {
  return join(dataFolder(settings.ACCESSION_DATA).state, 'jobs.sqlite');
}
