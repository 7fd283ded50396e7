import { createHash } from 'node:crypto';
import { mkdir, readdir, rename, rm, rmdir, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isDeadProcess, partPathFor } from '@accession/disk';
import type { Leases } from '@accession/jobs';
import { statIfThere } from './find.ts';

/** The holder of a lease that was released with a bookmark in it. */
const NOBODY = 'nobody';

/**
 * Leases on deliveries, by path, for extractors that share nothing but the folder.
 *
 * A lease is a hidden folder beside the delivery, with one file in it. That file's name is the holder, its time is
 * the last renewal, and its content is the holder's bookmark. A lease changes hands when the file is renamed, which
 * only one process can do, and the bookmark goes with it.
 */
export const folderLeases: Leases = {
  // Nothing compares the numbers of these leases, so each gets the number 1.
  take: async (delivery, holder, ms) => ((await take(leaseFolder(delivery), holder, ms)) ? 1 : undefined),

  renew: (delivery, holder) => touch(leaseFile(delivery, holder)),

  async release(delivery, holder) {
    const file = leaseFile(delivery, holder);
    if ((await statIfThere(file))?.size) return rename(file, leaseFile(delivery, NOBODY));
    await rm(file);
    await rmdir(dirname(file));
  },
};

export function leaseFile(delivery: string, holder: string): string {
  return join(leaseFolder(delivery), holder);
}

// The folder is named by a hash, because the delivery's own name may be as long as a name can be.
function leaseFolder(delivery: string): string {
  const hash = createHash('sha256').update(basename(delivery)).digest('hex').slice(0, 16);
  return join(dirname(delivery), `.accession-${hash}.lease`);
}

async function take(folder: string, holder: string, ms: number): Promise<boolean> {
  const [earlier] = await readdir(folder).catch((error) => ifCode(error, ['ENOENT'], []));
  if (earlier === undefined) return create(folder, holder);

  const renewedAt = (await statIfThere(join(folder, earlier)))?.mtimeMs ?? 0;
  if (earlier !== NOBODY && !isDeadProcess(earlier) && Date.now() - renewedAt < ms) return false;
  // The file is touched before it is renamed, or a third process could find the lease expired under our name.
  return (await touch(join(folder, earlier))) && succeeds(rename(join(folder, earlier), join(folder, holder)));
}

/** The folder is made elsewhere and then renamed. That fails if another process has put its own folder there first. */
async function create(folder: string, holder: string): Promise<boolean> {
  const part = partPathFor(dirname(folder));
  await mkdir(part);
  try {
    await writeFile(join(part, holder), '');
    await rename(part, folder);
    return true;
  } catch (error) {
    await rm(part, { recursive: true, force: true });
    return ifCode(error, ['ENOTEMPTY', 'EEXIST', ...(process.platform === 'win32' ? ['EPERM'] : [])], false);
  }
}

function touch(file: string): Promise<boolean> {
  const now = new Date();
  return succeeds(utimes(file, now, now));
}

/** `false` if the file is not there, which means that another process was quicker. */
function succeeds(change: Promise<void>): Promise<boolean> {
  return change.then(
    () => true,
    (error) => ifCode(error, ['ENOENT'], false),
  );
}

function ifCode<T>(error: unknown, codes: readonly string[], value: T): T {
  if (codes.includes((error as NodeJS.ErrnoException).code ?? '')) return value;
  throw error;
}
