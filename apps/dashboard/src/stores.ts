import { type Catalogue, openCatalogueToRead } from '@accession/catalogue';
import { dataFolder } from '@accession/disk';
import { Search } from '@accession/search';
import type { Keep, Opening } from '@accession/service';
import { openStorage } from '@accession/storage';
import { openJobStore } from '@accession/stores';
import type { DashboardAdapters } from './dashboard.ts';
import type { ServiceSettings } from './settings.ts';

const CATALOGUE_PATIENCE_MS = 2000;

export async function openDashboardStores(
  settings: ServiceSettings,
  opening: Opening,
  keep: Keep,
): Promise<Pick<DashboardAdapters, 'jobs' | 'query' | 'catalogue' | 'search'>> {
  const where = { bucket: settings.QUERY_S3_BUCKET, folder: dataFolder(settings.ACCESSION_DATA).query };
  const stores = {
    jobs: await keep(openJobStore(settings, opening)),
    query: await keep(openStorage(where, settings, opening)),
    catalogue: (await keep(Promise.resolve(catalogueOnDemand(settings, opening)))).open,
  };
  return { ...stores, search: await keep(Promise.resolve(new Search(stores, settings))) };
}

/** Few requests need the catalogue, so the dashboard starts without it, and stays healthy while it is away. */
function catalogueOnDemand(
  settings: ServiceSettings,
  { log, signal }: Opening,
): { open(): Promise<Catalogue | undefined>; close(): Promise<void> } {
  let opening: Promise<Catalogue | undefined> | undefined;
  const open = async (): Promise<Catalogue | undefined> => {
    let catalogue: Catalogue | undefined;
    try {
      catalogue = await openCatalogueToRead(settings, { log, signal, patienceMs: CATALOGUE_PATIENCE_MS });
      return catalogue;
    } finally {
      if (!catalogue) opening = undefined;
    }
  };
  return { open: () => (opening ??= open()), close: async () => (await opening)?.close() };
}
