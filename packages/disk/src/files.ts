import { copyFile, link } from 'node:fs/promises';
import { sqliteCodeOf } from './database.ts';

const DISK_FAULT = /^(ENOSPC|EDQUOT|EFBIG|SQLITE_(FULL|IOERR|READONLY))/;

/** Whether a write failed for lack of room or of rights. The message of such an error does not name the folder. */
export function isDiskFault(error: unknown): boolean {
  return DISK_FAULT.test(sqliteCodeOf(error) ?? String((error as { code?: unknown } | undefined)?.code));
}

/** For `catch`: a file that is not there gives `undefined`. */
export function unlessAbsent(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error;
  return undefined;
}

/** Network shares and FAT disks have no hard links. */
export function linkOrCopy(from: string, to: string): Promise<void> {
  return link(from, to).catch(() => copyFile(from, to));
}
