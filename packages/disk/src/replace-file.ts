import { constants, type Stats } from 'node:fs';
import { access, type FileHandle, mkdir, open, readFile, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { partPathFor, syncFolder } from './whole-file.ts';

const OBSTACLES: Readonly<Record<string, string>> = {
  EROFS: 'its folder is mounted read-only',
  EACCES: 'the user that Accession runs as may not write to it, or to its folder',
  EPERM: 'it belongs to another user or group than Accession runs as, and would not stay theirs',
  EBUSY: 'it is mounted on its own, without its folder',
  ENOSPC: 'the disk is full',
};

/** A file that a person keeps cannot be written. The message says why. */
export class Unwritable extends Error {}

/**
 * Replaces a file that a person keeps, whole or not at all, if it still has the `expected` bytes. It keeps its owner and
 * permissions, and a link to it stays a link. With nothing expected, the file must be missing.
 */
export async function replaceFile(path: string, expected: Buffer | undefined, content: Buffer): Promise<boolean> {
  const real = await realpath(path).catch(() => path);
  const part = partPathFor(dirname(real));
  try {
    const old = await requireWritable(real);
    await mkdir(dirname(real), { recursive: true });
    const file = await open(part, 'wx', old && 0o600);
    try {
      if (old) await copyAccess(old, file);
      await file.writeFile(content);
      await file.sync();
    } finally {
      await file.close();
    }
    const now = await readFile(real).catch(unlessMissing);
    if (now && expected ? !now.equals(expected) : now !== expected) return false;
    await rename(part, real);
    await syncFolder(dirname(real));
    return true;
  } catch (error) {
    throw asUnwritable(error);
  } finally {
    await rm(part, { force: true }).catch(() => {});
  }
}

/** What `replaceFile` would say, as far as that can be told without writing. */
export async function whyUnwritable(path: string): Promise<string | undefined> {
  try {
    await requireWritable(await realpath(path).catch(() => path));
    return undefined;
  } catch (error) {
    return asUnwritable(error).message;
  }
}

async function requireWritable(path: string): Promise<Stats | undefined> {
  let folder = dirname(path);
  while (!(await stat(folder).catch(unlessMissing))) folder = dirname(folder);
  await access(folder, constants.W_OK);
  const old = await stat(path).catch(unlessMissing);
  if (!old) return undefined;
  await access(path, constants.W_OK);
  if (![0, old.uid, undefined].includes(process.getuid?.())) throw new Unwritable(OBSTACLES.EPERM);
  return old;
}

async function copyAccess({ uid, gid, mode }: Stats, file: FileHandle): Promise<void> {
  const [group, others] = [(mode >> 3) & 0o7, mode & 0o7];
  try {
    await file.chown(uid, gid);
  } catch (error) {
    // In a container the owner is seldom in the file's group. The file may get another group, if the same people can read it.
    if ((group & 0o4) !== (others & 0o4)) throw error;
    return file.chmod((mode & 0o707) | (others << 3));
  }
  await file.chmod(mode & 0o777);
}

function asUnwritable(error: unknown): Error {
  const { code } = error as NodeJS.ErrnoException;
  return code ? new Unwritable(OBSTACLES[code] ?? `it cannot be written (${code})`) : (error as Error);
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}
