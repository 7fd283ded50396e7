import { createHash } from 'node:crypto';
import { constants, createReadStream } from 'node:fs';
import { open, rm, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { formatBytes } from '@accession/config';
import { isDiskFault, unlessAbsent } from '@accession/disk';
import { pause } from '@accession/service';
import { hashOfJson } from '../fetch-history.ts';
import type { Fetching } from '../fetching.ts';
import { localName } from '../remotes/names.ts';
import { isSame, Refused, type Remote, type RemoteFile } from '../remotes/remote.ts';
import type { Vendor } from '../remotes/vendor.ts';

/** A vendor's file, whole, on our disk. */
export interface Copy {
  readonly path: string;
  /** Safe as the name of a local file. */
  readonly name: string;
  readonly size: number;
  readonly sha256: string;
}

interface Received {
  readonly size: number;
  readonly name: string | undefined;
  readonly showsCuts: boolean;
}

/** Each version of a file is saved under its own name, so a download is never resumed with the bytes of another. */
export function downloadName(file: RemoteFile, { history }: Fetching): string {
  return hashOfJson([file.key, history.versionOf(file)]);
}

/** Gives `undefined` if the file changed or went while it was downloaded. `room` is the most bytes that it may have. */
export async function download(
  vendor: Vendor,
  file: RemoteFile,
  room: number,
  fetching: Fetching,
): Promise<Copy | undefined> {
  const { staging, settings, signal } = fetching;
  const path = join(staging.downloads, downloadName(file, fetching));
  let [reached, furthest] = [0, 0];
  const onBytes = (size: number): void => {
    reached = size;
    if (size > room) throw tooLarge(file, fetching);
    fetching.onProgress(`downloading ${localName(file.name)}`, file.size ? size / file.size : undefined);
  };
  const hasAdvanced = (): boolean => {
    const before = furthest;
    furthest = Math.max(furthest, reached);
    return furthest > before && canResume(file);
  };
  let isRetry = false;
  const receiveWhole = (): Promise<Received | undefined> =>
    vendor.ask(async (remote) => {
      if (isRetry && !isSame(file, await remote.look(file))) return undefined;
      isRetry = true;
      const received = await receive(remote, file, path, onBytes);
      if (!isSame(file, await remote.look(file))) return undefined;
      if (received.size === (file.size ?? received.size)) return received;
      throw new Error(`${localName(file.name)} ended after ${received.size} of its ${file.size} bytes`);
    }, hasAdvanced);

  if ((file.size ?? 0) > room) throw tooLarge(file, fetching);
  await requireDiskRoom(file, path, staging.downloads);
  try {
    let received = await receiveWhole();
    // With no size to go by, only a second download shows that the first was neither cut nor early.
    if (received && file.size === undefined && (file.version === undefined || !received.showsCuts)) {
      await pause(settings.FETCH_SETTLE_SECONDS * 1000, signal);
      if ((await receiveWhole())?.size !== received.size) received = undefined;
    }
    if (!received) return void (await rm(path, { force: true }));
    const { size, name = file.name } = received;
    return { path, name: localName(name), size, sha256: await sha256Of(path, signal) };
  } catch (error) {
    const isWorthKeeping = canResume(file) && reached <= room && !isDiskFault(error);
    if (!isWorthKeeping) await rm(path, { force: true });
    throw error;
  }
}

export async function sha256Of(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of createReadStream(path, { signal, highWaterMark: 1 << 20 })) hash.update(piece);
  return hash.digest('hex');
}

export function tooLarge({ name }: RemoteFile, { settings }: Fetching): Refused {
  const most = formatBytes(settings.MAX_UNPACKED_SIZE);
  return new Refused(`${localName(name)} takes its delivery past ${most}, the most that MAX_UNPACKED_SIZE allows`);
}

function canResume({ size, version }: RemoteFile): boolean {
  return size !== undefined && version !== undefined;
}

async function receive(
  remote: Remote,
  file: RemoteFile,
  path: string,
  onBytes: (size: number) => void,
): Promise<Received> {
  // The last byte is always asked for, since servers refuse to start at a file's end.
  const wanted = canResume(file) ? Math.min(await sizeOf(path), (file.size ?? 1) - 1) : 0;
  const { start, body, name, showsCuts } = await remote.read(file, wanted);
  const handle = await open(path, constants.O_WRONLY | constants.O_CREAT);
  let size = start;
  try {
    await handle.truncate(start);
    for await (const piece of body) {
      onBytes(size + piece.length);
      for (let done = 0; done < piece.length; )
        done += (await handle.write(piece, done, undefined, size + done)).bytesWritten;
      size += piece.length;
      if (size > (file.size ?? size)) break;
    }
  } finally {
    await handle.close();
  }
  if (size > (file.size ?? size)) {
    await rm(path);
    throw new Error(`${localName(file.name)} is longer than the ${file.size} bytes that its server gave as its size`);
  }
  return { size, name, showsCuts };
}

async function requireDiskRoom({ name, size = 0 }: RemoteFile, path: string, folder: string): Promise<void> {
  const { bavail, bsize, blocks } = await statfs(folder);
  // Some network shares give no figures.
  if (blocks === 0 || size - (await sizeOf(path)) <= bavail * bsize) return;
  throw new Refused(`${localName(name)} has ${formatBytes(size)}, for which there is no room in ${folder}`);
}

async function sizeOf(path: string): Promise<number> {
  return (await stat(path).catch(unlessAbsent))?.size ?? 0;
}
