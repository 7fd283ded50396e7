import { catalogueSettings, openCatalogueToRead } from '@accession/catalogue';
import { counted, readSettings } from '@accession/config';
import { Search } from '@accession/search';
import { withAdapters } from '@accession/service';
import { openExistingJobStore, requireJobStore, requireNoJobStore } from '@accession/stores';
import type { Call } from './command.ts';
import { ledgerSettings, noJobs } from './ledger.ts';
import { openingFor } from './opening.ts';
import { ProgressBar } from './output/progress-bar.ts';

/** So many changes take a second or more. */
const WORTH_A_WORD = 10_000;

/** For the commands that ask the search index. By the time of the work, that has every change so far. */
export function withSearch<T>({ layers, signal }: Call, work: (search: Search) => Promise<T>): Promise<T> {
  const settings = readSettings({ ...ledgerSettings, ...catalogueSettings }, layers);
  const progress = new ProgressBar();
  const opening = openingFor(settings, signal, progress);
  return withAdapters(async (keep) => {
    const jobs = await keep(openExistingJobStore(settings, opening));
    await (jobs ? requireJobStore(jobs, settings.ACCESSION_DATA) : requireNoJobStore(settings.ACCESSION_DATA));
    if (!jobs) throw noJobs(settings.ACCESSION_DATA);
    let opened: ReturnType<typeof openCatalogueToRead> | undefined;
    const catalogue = (): NonNullable<typeof opened> => (opened ??= keep(openCatalogueToRead(settings, opening)));
    const search = await keep(Promise.resolve(new Search({ jobs, catalogue, signal }, settings)));
    const behind = await search.behind();
    if (behind >= WORTH_A_WORD) progress.show(`adding ${counted(behind, 'change')} to the search index`);
    await search.catchUp().finally(() => progress.clear());
    return work(search);
  });
}
