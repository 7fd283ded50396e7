import type { Opening } from '@accession/service';
import { FolderStorage } from './folder/folder-storage.ts';
import type { S3Settings } from './s3/settings.ts';
import type { Storage } from './storage.ts';
import { versioned } from './versioned.ts';

/** The bucket if one is named, and otherwise the folder. */
export async function openStorage(
  { bucket, folder }: { readonly bucket?: string | undefined; readonly folder: string },
  settings: S3Settings,
  opening: Opening,
): Promise<Storage> {
  if (bucket === undefined) return versioned(await FolderStorage.open(folder));
  const { S3Storage } = await import('./s3/s3-storage.ts');
  return versioned(new S3Storage(bucket, settings, opening));
}
