import { catalogueSettings, openCatalogueToRead } from '@accession/catalogue';
import { counted, readSettings } from '@accession/config';
import { Search } from '@accession/search';
import { withAdapters } from '@accession/service';
import { openExistingJobStore, requireJobStore, requireNoJobStore } from '@accession/stores';
import type { Call } from './command.ts';
import { openingFor } from './command.ts';
import { jobCommandSettings, noJobsError } from './open-job-store.ts';
import { ProgressBar } from './output/progress-bar.ts';

/** Indexing this many changes takes a second or more, so the user is told what the wait is for. */
const FEWEST_CHANGES_TO_ANNOUNCE = 10_000;

/** Opens the search index, brings it up to date, and then does the work. */
export function withSearch<T>({ layers, signal }: Call, work: (search: Search) => Promise<T>): Promise<T> {
  const settings = readSettings({ ...jobCommandSettings, ...catalogueSettings }, layers);
  const progress = new ProgressBar();
  const opening = openingFor(settings, signal, progress);
  return withAdapters(async (keep) => {
    const jobs = await keep(openExistingJobStore(settings, opening));
    await (jobs ? requireJobStore(jobs, settings.ACCESSION_DATA) : requireNoJobStore(settings.ACCESSION_DATA));
    if (!jobs) throw noJobsError(settings.ACCESSION_DATA);
    let opened: ReturnType<typeof openCatalogueToRead> | undefined;
    const catalogue = (): NonNullable<typeof opened> => (opened ??= keep(openCatalogueToRead(settings, opening)));
    const search = await keep(Promise.resolve(new Search({ jobs, catalogue, signal }, settings)));
    const behind = await search.behind();
    if (behind >= FEWEST_CHANGES_TO_ANNOUNCE) progress.show(`adding ${counted(behind, 'change')} to the search index`);
    await search.catchUp().finally(() => progress.clear());
    return work(search);
  });
}
