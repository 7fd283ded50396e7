import { type Opening, watched } from '@accession/service';
import { FolderStorage } from './folder/folder-storage.ts';
import type { S3Settings } from './s3/settings.ts';
import type { Storage } from './storage.ts';
import { VERSION_KEY, versioned } from './versioned.ts';

/** The bucket if one is named, and otherwise the folder. */
export async function openStorage(
  { bucket, folder }: { readonly bucket?: string | undefined; readonly folder: string },
  settings: S3Settings,
  opening: Opening,
): Promise<Storage> {
  if (bucket === undefined) return versioned(await FolderStorage.open(folder));
  const storage = import('./s3/s3-storage.ts').then(({ S3Storage }) =>
    versioned(new S3Storage(bucket, settings, opening)),
  );
  return watched(opening, 'S3', storage, (open) => open.readStart(VERSION_KEY, 1));
}
