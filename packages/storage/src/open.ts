import type { Opening } from '@accession/service';
import { FolderStorage } from './folder/folder-storage.ts';
import type { Storage } from './storage.ts';
import { versioned } from './versioned.ts';

export async function openStorage(place: { folder: string }, _opening: Opening): Promise<Storage> {
  return versioned(await FolderStorage.open(place.folder));
}
