import { copyFile, link } from 'node:fs/promises';

/** For `catch`: a file that is not there gives `undefined`. */
export function unlessAbsent(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error;
  return undefined;
}

/** Network shares and FAT disks have no hard links. */
export function linkOrCopy(from: string, to: string): Promise<void> {
  return link(from, to).catch(() => copyFile(from, to));
}
