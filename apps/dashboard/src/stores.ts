import { dataFolder } from '@accession/disk';
import type { Keep, Opening } from '@accession/service';
import { openStorage } from '@accession/storage';
import { openJobStore } from '@accession/stores';
import type { DashboardAdapters } from './dashboard.ts';
import type { ServiceSettings } from './settings.ts';

export async function openDashboardStores(
  settings: ServiceSettings,
  opening: Opening,
  keep: Keep,
): Promise<Pick<DashboardAdapters, 'jobs' | 'query'>> {
  const where = { bucket: settings.QUERY_S3_BUCKET, folder: dataFolder(settings.ACCESSION_DATA).query };
  return {
    jobs: await keep(openJobStore(settings, opening)),
    query: await keep(openStorage(where, settings, opening)),
  };
}
