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
  const archive = await openStorage({ bucket: settings.ARCHIVE_S3_BUCKET, folder: folders.archive }, settings, opening);
  const query = await openStorage({ bucket: settings.QUERY_S3_BUCKET, folder: folders.query }, settings, opening);
  return { archive, query, close: () => archive.close().then(() => query.close()) };
}
