import { basename, join } from 'node:path';
import { dataFolder, removeDeadPartFiles, writeWhole } from '@accession/disk';
import type { Harvest } from './harvest.ts';

/** Saves an entry that is not sent, and gives the file's path. */
export type KeepEntry = (number: number, content: Uint8Array | AsyncIterable<Uint8Array>) => Promise<string>;

/** The file is named by the entry's number, since its name could be anything. A resumed harvest writes the same file. */
export function entryKeeper(delivery: string, { key }: Harvest, data: string): KeepEntry {
  const { rejects } = dataFolder(data);
  const stem = basename(delivery)
    .replace(/[^\w.-]+/g, '_')
    .slice(0, 100);
  return async (number, content) => {
    const path = join(rejects, `${stem}-${key.slice(0, 8)}-entry-${number}`);
    await removeDeadPartFiles(rejects);
    await writeWhole(path, content);
    return path;
  };
}
