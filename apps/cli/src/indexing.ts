import { silentLogger } from '@accession/logger';
import { Search } from '@accession/search';
import { type Keep, messageOf } from '@accession/service';
import type { PipelineSettings, Stores } from './pipeline.ts';

/** A load does not wait for an index that lacks more of the earlier changes. The next search reads them. */
const MOST_BEHIND = 20_000;

/**
 * Keeps the search index up with a load, on another core, so that a search right afterwards is quick. It gives the
 * function that reads the last changes. Neither fails the load, since the index can always catch up later.
 */
export async function indexBesideLoad(
  stores: Stores,
  settings: PipelineSettings,
  signal: AbortSignal,
  keep: Keep,
): Promise<() => Promise<void>> {
  const search = await keep(Promise.resolve(searchOn(stores, settings, signal)));
  if (!stores.catalogue || (await search.behind().catch(() => 0)) > MOST_BEHIND) return async () => {};
  search.follow(silentLogger);
  return async () => {
    await search.catchUp().catch((error: unknown) => {
      if (!signal.aborted) stores.log.warn(`the search index will catch up at the next search: ${messageOf(error)}`);
    });
    // The dumps can use its thread's memory.
    await search.close();
  };
}

export async function remakeIndex(stores: Stores, settings: PipelineSettings, signal: AbortSignal): Promise<void> {
  const search = searchOn(stores, settings, signal);
  await search.discard();
  if (stores.catalogue) await search.catchUp().finally(() => search.close());
}

function searchOn({ jobs, catalogue }: Stores, settings: PipelineSettings, signal: AbortSignal): Search {
  return new Search({ jobs, catalogue: async () => catalogue, signal }, settings);
}
