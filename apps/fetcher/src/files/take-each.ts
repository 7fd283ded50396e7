import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Fetching } from '../fetching.ts';
import type { Vendor } from '../remotes/vendor.ts';
import { download } from './download.ts';
import type { Offered } from './offer.ts';

/** Makes a delivery of each new file. One that must wait holds up the later ones, and all of those are given back. */
export async function takeEach(vendor: Vendor, offer: readonly Offered[], fetching: Fetching): Promise<Offered[]> {
  const { settings, memory, workplace, log } = fetching;
  const files = offer.filter(({ isNew }) => isNew);
  for (const [index, file] of files.entries()) {
    if (file.isGrowing) return files.slice(index);
    const copy = file.size === 0 ? 'empty' : await download(vendor, file, settings.MAX_UNPACKED_SIZE, fetching);
    if (!copy) return files.slice(index);

    if (copy === 'empty' || copy.size === 0) {
      log.warn(`${JSON.stringify(file.name)} is empty, and is taken once it holds something`);
      await workplace.remember(memory.noteOfFile(file, file.seen?.sha256));
    } else if (copy.sha256 === file.seen?.sha256) {
      await workplace.remember(memory.noteOfFile(file, copy.sha256));
      await rm(copy.path);
    } else {
      await rename(copy.path, join(workplace.draft, copy.name));
      await workplace.deliver([copy.name], true, memory.noteOfFile(file, copy.sha256));
    }
  }
  return [];
}
