import { dataFolder } from '@accession/disk';
import type { Fetching } from '../fetching.ts';
import { httpClientFor } from '../remotes/web.ts';
import { harvest } from './index.ts';

/** Makes one delivery of a harvest, and moves the bookmark in the same step. */
export async function fetchHarvest(url: string, fetching: Fetching): Promise<void> {
  const { profile, settings, history, staging, log, signal, onProgress } = fetching;
  const { set, prefix } = profile.fetch;
  const isComplete = profile.complete === true;
  const http = await httpClientFor({
    keys: { ...profile.fetch, url },
    configFolder: dataFolder(settings.ACCESSION_DATA).config,
    timeoutMs: settings.FETCH_TIMEOUT_SECONDS * 1000,
    mostRatio: settings.MAX_UNPACK_RATIO,
    signal,
  });
  const { files, isWhole, bookmark } = await harvest({
    ...{ url, set, prefix, isComplete, http, log, signal, onProgress },
    bookmark: await history.readBookmark(),
    folder: staging.draft,
    mostBytes: settings.MAX_UNPACKED_SIZE,
    retryMs: settings.FETCH_RETRY_SECONDS * 1000,
  });
  const newFacts = history.factsOfBookmark(bookmark);
  if (files.length === 0) return staging.saveFacts(newFacts);
  // A provider gives all of a record as it is now, and after an undo that has an older 005.
  const options = { allow: ['stale'], replace: profile.merge === undefined } as const;
  await staging.deliver(files, !(isWhole && isComplete), newFacts, options);
}
