import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, open, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isDeadProcess, thisProcess } from './process-identity.ts';

const PART_FILE = /^\.accession-(.+)\.part$/;
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/** A hidden name in the folder for a file that is still being written. It says which process is writing. */
export function partPathFor(folder: string): string {
  return join(folder, `.accession-${thisProcess}-${randomBytes(6).toString('hex')}.part`);
}

/** Writes a file so that it appears whole or not at all, also across a loss of power. */
export async function writeWhole(
  path: string,
  content: string | Uint8Array | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  const folder = dirname(path);
  const part = partPathFor(folder);
  await mkdir(folder, { recursive: true });
  try {
    await writeFile(part, content, { flag: 'wx', flush: true });
    await rename(part, path);
  } catch (error) {
    await rm(part, { force: true });
    throw error;
  }
  await syncFolder(folder);
}

/** Makes the folder's renames and removals durable. */
export async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return; // It cannot open a folder.
  const handle = await open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}

/** Removes what killed processes left half written in the folder: at once for this machine's, else after a day. */
export async function removeDeadPartFiles(folder: string): Promise<void> {
  for (const name of existsSync(folder) ? await readdir(folder) : []) {
    const writer = PART_FILE.exec(name)?.[1];
    if (writer === undefined) continue;
    const path = join(folder, name);
    const changed = (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
    if (isDeadProcess(writer) || Date.now() - changed > ABANDONED_AFTER_MS) {
      await rm(path, { force: true, recursive: true });
    }
  }
}
