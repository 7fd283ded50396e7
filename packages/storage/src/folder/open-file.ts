import { open } from 'node:fs/promises';
import { unlessAbsent } from '@accession/disk';
import type { OpenFile } from '../storage.ts';

const PIECE_BYTES = 256 * 1024;

/** Gives `undefined` if there is no such file, or a folder in its place. */
export async function openFile(path: string): Promise<OpenFile | undefined> {
  const handle = await open(path).catch(unlessAbsent);
  if (!handle) return undefined;
  const stats = await handle.stat({ bigint: true }).catch(async (error: unknown) => {
    await handle.close();
    throw error;
  });
  if (!stats.isFile()) return handle.close().then(() => undefined);
  return {
    bytes: Number(stats.size),
    modified: stats.mtime,
    version: [stats.ino, stats.size, stats.mtimeNs].map((number) => number.toString(36)).join('-'),
    async *read(start: number, end: number): AsyncIterable<Uint8Array> {
      for (let position = start; position < end; ) {
        const buffer = Buffer.allocUnsafe(Math.min(PIECE_BYTES, end - position));
        const { bytesRead } = await handle.read({ buffer, position });
        if (bytesRead === 0) throw new Error(`${path} was cut short while it was read`);
        yield buffer.subarray(0, bytesRead);
        position += bytesRead;
      }
    },
    close: () => handle.close(),
  };
}
