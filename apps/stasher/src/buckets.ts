import { dataFolder } from '@accession/disk';
import type { Opening } from '@accession/service';
import { openStorage } from '@accession/storage';
import type { StashSettings } from './settings.ts';
import type { Buckets } from './stash.ts';

export async function openBuckets(
  settings: StashSettings,
  opening: Opening,
): Promise<Buckets & { close(): Promise<void> }> {
  const folders = dataFolder(settings.ACCESSION_DATA);
  const archive = await openStorage({ folder: folders.archive }, opening);
  const query = await openStorage({ folder: folders.query }, opening);
  return { archive, query, close: () => archive.close().then(() => query.close()) };
}
