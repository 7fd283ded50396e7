import { checkFormatVersion } from '@accession/disk';
import { type Opening, watched } from '@accession/service';
import { FolderStorage } from './folder/folder-storage.ts';
import type { S3Settings } from './s3/settings.ts';
import type { Storage } from './storage.ts';

const VERSION_KEY = '.accession-format';
const VERSION = 1;

/** Opens the bucket if one is named, and otherwise the folder. */
export async function openStorage(
  { bucket, folder }: { readonly bucket?: string | undefined; readonly folder: string },
  settings: S3Settings,
  opening: Opening,
): Promise<Storage> {
  if (bucket === undefined) return withFormatVersion(await FolderStorage.open(folder));
  const storage = import('./s3/s3-storage.ts').then(({ S3Storage }) =>
    withFormatVersion(new S3Storage(bucket, settings, opening)),
  );
  return watched(opening, 'S3', storage, (open) => open.readStart(VERSION_KEY, 1));
}

/** Refuses a store of a newer format. A store with no version gets ours at the first write, so that a reader writes nothing. */
async function withFormatVersion(storage: Storage): Promise<Storage> {
  const stated = await storage.readStart(VERSION_KEY, 1024);
  if (stated) {
    const version = /"format-version":\s*(\d+)/.exec(stated.toString())?.[1];
    if (!version)
      throw new Error(`${storage.location}/${VERSION_KEY} is damaged: expected {"format-version":${VERSION}}`);
    checkFormatVersion(storage.location, Number(version), VERSION);
    return storage;
  }

  let isStated = false;
  const stateVersion = async (): Promise<void> => {
    if (!isStated) await storage.write(VERSION_KEY, `{"format-version":${VERSION}}\n`);
    isStated = true;
  };
  return {
    location: storage.location,
    write: (key, content) => stateVersion().then(() => storage.write(key, content)),
    writeAll: (files) => stateVersion().then(() => storage.writeAll(files)),
    read: (key) => storage.read(key),
    readStart: (key, bytes) => storage.readStart(key, bytes),
    open: (key) => storage.open(key),
    list: (prefix) => storage.list(prefix),
    folders: (prefix) => storage.folders(prefix),
    remove: (keys) => storage.remove(keys),
    close: () => storage.close(),
  };
}
