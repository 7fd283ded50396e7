import { createReadStream } from 'node:fs';
import { mkdir, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { syncFolder, unlessAbsent } from '@accession/disk';
import { asFault, type Folder } from './folder.ts';

/** The first write makes the folder. */
export async function localFolder(path: string): Promise<Folder> {
  const fail = asFault(`the folder ${path} cannot be used`);
  const names = (): Promise<string[]> => readdir(path).catch((error) => (error.code === 'ENOENT' ? [] : fail(error)));
  await names();

  return {
    async list(prefix) {
      const sizes = new Map<string, number>();
      for (const name of (await names()).filter((one) => one.startsWith(prefix))) {
        // A loader may take a file away at any moment.
        const file = await stat(join(path, name)).catch(unlessAbsent).catch(fail);
        if (file) sizes.set(name, file.size);
      }
      return sizes;
    },
    read: (name) => createReadStream(join(path, name)),
    write: (name, content) =>
      mkdir(path, { recursive: true })
        .then(() => writeFile(join(path, name), content, { flush: true }))
        .then(() => syncFolder(path))
        .catch(fail),
    rename: (from, to) =>
      rename(join(path, from), join(path, to))
        .then(() => syncFolder(path))
        .catch(fail),
    remove: (name) => rm(join(path, name), { force: true }).catch(fail),
    close() {},
  };
}
