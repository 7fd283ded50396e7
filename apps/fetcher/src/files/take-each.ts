import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Fetching } from '../fetching.ts';
import type { Vendor } from '../remotes/vendor.ts';
import { download } from './download.ts';
import type { ListedFile } from './listing.ts';

/** Makes a delivery of each new file. A file that must wait holds up the later ones. Gives all the files that wait. */
export async function takeEach(
  vendor: Vendor,
  listing: readonly ListedFile[],
  fetching: Fetching,
): Promise<ListedFile[]> {
  const { settings, history, staging, log } = fetching;
  const files = listing.filter(({ isNew }) => isNew);
  for (const [index, file] of files.entries()) {
    if (file.isGrowing) return files.slice(index);
    const copy = file.size === 0 ? 'empty' : await download(vendor, file, settings.MAX_UNPACKED_SIZE, fetching);
    if (!copy) return files.slice(index);

    if (copy === 'empty' || copy.size === 0) {
      log.warn(`${JSON.stringify(file.name)} is empty, and is taken once it holds something`);
      await staging.saveFacts(history.factsOfFile(file, file.seen?.sha256));
    } else if (copy.sha256 === file.seen?.sha256) {
      await staging.saveFacts(history.factsOfFile(file, copy.sha256));
      await rm(copy.path);
    } else {
      await rename(copy.path, join(staging.draft, copy.name));
      await staging.deliver([copy.name], true, history.factsOfFile(file, copy.sha256));
    }
  }
  return [];
}
