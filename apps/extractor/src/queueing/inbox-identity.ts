import { stat } from 'node:fs/promises';
import { dataFolder, unlessAbsent } from '@accession/disk';

/** The same for all who share the data folder's inbox, wherever each has mounted it. */
export async function inboxIdentity(data: string): Promise<string | undefined> {
  const found = await stat(dataFolder(data).inbox, { bigint: true }).catch(unlessAbsent);
  return found && `inode ${found.ino}`;
}
