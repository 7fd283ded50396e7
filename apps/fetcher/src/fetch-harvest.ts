import { dataFolder } from '@accession/disk';
import type { Fetching } from './fetching.ts';
import { harvest } from './harvest/index.ts';
import { httpClientFor } from './remotes/web.ts';

/** Makes one delivery of a harvest, and moves the bookmark in the same step. */
export async function fetchHarvest(url: string, fetching: Fetching): Promise<void> {
  const { profile, settings, memory, workplace, log, signal, onProgress } = fetching;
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
    bookmark: await memory.recallBookmark(),
    folder: workplace.draft,
    mostBytes: settings.MAX_UNPACKED_SIZE,
    retryMs: settings.FETCH_RETRY_SECONDS * 1000,
  });
  const note = memory.noteOfBookmark(bookmark);
  if (files.length === 0) return workplace.remember(note);
  // A provider gives all of a record as it is now, and after an undo that has an older 005.
  const options = { allow: ['stale'], replace: profile.merge === undefined } as const;
  await workplace.deliver(files, !(isWhole && isComplete), note, options);
}
