import { type Catalogue, catalogueSettings, openCatalogue } from '@accession/catalogue';
import type { Settings } from '@accession/config';
import { CATALOGUE, type JobStore, leaseSettings } from '@accession/jobs';
import type { Opening } from '@accession/service';
import { requireCatalogue, requireJobStore } from '@accession/stores';
import { jobCommandSettings } from './open-job-store.ts';

export const catalogueCommandSettings = { ...catalogueSettings, ...leaseSettings, ...jobCommandSettings };

/**
 * Opens the catalogue for a command that reports what it holds, and refuses stores that do not belong together. Returns
 * `undefined` if no job has gone to the catalogue yet.
 */
export async function openCatalogueOf(
  jobs: JobStore,
  settings: Settings<typeof catalogueCommandSettings>,
  opening: Opening,
): Promise<Catalogue | undefined> {
  await requireJobStore(jobs, settings.ACCESSION_DATA);
  if ((await jobs.list({ target: CATALOGUE, last: 1 })).length === 0) return undefined;
  const catalogue = await openCatalogue(settings, opening);
  try {
    await requireCatalogue({ jobs, catalogue }, settings, opening.signal);
    return catalogue;
  } catch (error) {
    await catalogue.close();
    throw error;
  }
}
