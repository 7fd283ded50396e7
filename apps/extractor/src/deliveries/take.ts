import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import { BadDelivery } from '@accession/archives';
import { syncFolder } from '@accession/disk';
import { Lease, LeaseLost } from '@accession/jobs';
import { SourceWaits } from '@accession/sources';
import { changedWhileRead, versionOf } from '../queueing/fingerprint.ts';
import { Bookmark } from './bookmark.ts';
import { statIfThere } from './find.ts';
import { folderLeases } from './folder-leases.ts';

export interface Handled {
  /** What became of it, for a person to read. */
  readonly summary: string;
  readonly someRejected: boolean;
}

/** What a mode does with one delivery. It returns once all of it is stored, and throws `BadDelivery` if none can be. */
export type Handler = (path: string, bookmark: Bookmark) => Promise<Handled>;

export type Result =
  | ({ readonly kind: 'done'; readonly path: string; readonly renamedTo: string; readonly size: number } & Handled)
  | { readonly kind: 'failed'; readonly path: string; readonly reason: string }
  /** Its source's profile is wrong, and the file stays where it is until that is mended. */
  | { readonly kind: 'waiting'; readonly path: string; readonly reason: string };

/** Thrown by a handler for a delivery that must wait. */
export class NotYet extends Error {}

/** `busy`: it must wait, or another extractor has it. `gone`: another extractor has finished it. */
export type NotTaken = { readonly kind: 'busy' } | { readonly kind: 'gone' };

const NOT_ALLOWED = ['EACCES', 'EPERM', 'EROFS', 'ENAMETOOLONG'];

/**
 * Handles one delivery under its lease, and renames it. A fault of the delivery is a result; any other fault is thrown.
 */
export async function takeDelivery(path: string, handle: Handler, leaseSeconds: number): Promise<Result | NotTaken> {
  let lease: Lease | undefined;
  try {
    lease = await Lease.take(folderLeases, path, leaseSeconds);
    return lease ? await handleAndRename(path, handle, lease) : { kind: 'busy' };
  } catch (error) {
    if (error instanceof LeaseLost || error instanceof NotYet) return { kind: 'busy' };
    if (error instanceof SourceWaits) return { kind: 'waiting', path, reason: error.message };
    if (error instanceof BadDelivery) return { kind: 'failed', path, reason: error.message };
    const { code = '', message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' && !existsSync(path)) return { kind: 'gone' };
    if (!NOT_ALLOWED.includes(code)) throw error;
    return { kind: 'failed', path, reason: `${path} cannot be read and then renamed (${message})` };
  } finally {
    await lease?.release();
  }
}

async function handleAndRename(path: string, handle: Handler, lease: Lease): Promise<Result | NotTaken> {
  const bookmark = new Bookmark(lease);
  const before = await statIfThere(path);
  if (!before) {
    // Node lists such a name with this character in it, and then cannot find the file.
    if (path.includes('\ufffd')) throw new BadDelivery(`${path}: its name is not UTF-8; rename it`);
    await bookmark.clear();
    return { kind: 'gone' };
  }
  // This call refuses a name that is too long to get `.done`, before anything is sent.
  await doneNameFor(path);
  const handled = await handle(path, bookmark);

  await lease.renew();
  const after = await statIfThere(path);
  if (!after || versionOf(after) !== versionOf(before)) throw changedWhileRead(path);
  const renamedTo = await doneNameFor(path);
  await rename(path, renamedTo);
  await syncFolder(dirname(path));
  await bookmark.clear();
  return { kind: 'done', path, renamedTo, size: after.size, ...handled };
}

/** A free name that ends in `.done`, so that an earlier delivery of the same name is not overwritten. */
async function doneNameFor(path: string): Promise<string> {
  let name = `${path}.done`;
  for (let number = 2; await statIfThere(name); number++) name = `${path}.${number}.done`;
  return name;
}
