import { existsSync, type Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import { UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';

export interface FindOptions {
  /** A glob on the path below the folder that is walked. */
  readonly filter?: string | undefined;
  /** The data folder in use. Others are known by the stores in them. */
  readonly data?: string | undefined;
}

const PASSED_OVER = /^\.|\.(done|part|filepart)$/;
const STORES = ['jobs.sqlite', 'queue.sqlite', 'catalogue.sqlite'];

/** Files as they are given, and the files in and below folders by name. Each comes once. */
export async function findDeliveries(paths: readonly string[], options: FindOptions = {}): Promise<string[]> {
  const matches = options.filter ? (await import('picomatch')).default(options.filter) : (): boolean => true;
  const found = new Set<string>();
  for (const path of paths) {
    const stats = await statIfThere(path);
    if (!stats) throw new UsageError(`${path}: there is no such file or folder`);
    if (stats.isFile()) {
      found.add(join(path));
    } else if (stats.isDirectory()) {
      for await (const file of walk(path, options, new Set())) {
        if (matches(relative(path, file).replaceAll(sep, '/'))) found.add(file);
      }
    } else {
      throw new UsageError(`${path} is a pipe or a device: save the delivery to a file, and give that`);
    }
  }
  return [...found];
}

/** `undefined` for a file that has gone, as one does when another extractor renames it. */
export function statIfThere(path: string): Promise<Stats | undefined> {
  return stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return undefined;
    throw error;
  });
}

async function* walk(folder: string, options: FindOptions, walked: Set<string>): AsyncGenerator<string> {
  const real = await realpath(folder);
  if (walked.has(real)) return; // Links can lead in a circle.
  walked.add(real);

  const output = await outputIn(real, options);
  const children = await readdir(folder, { withFileTypes: true });
  for (const child of children.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (PASSED_OVER.test(child.name) || output.includes(child.name)) continue;
    const path = join(folder, child.name);
    const kind = child.isSymbolicLink() ? await statIfThere(path) : child;
    if (kind?.isFile()) yield path;
    else if (kind?.isDirectory()) yield* walk(path, options, walked);
  }
}

/** The names of what Accession itself writes in this folder, if it is a data folder. */
async function outputIn(folder: string, { data }: FindOptions): Promise<string[]> {
  const { state, config, exports, rejects, archive, query } = dataFolder(folder);
  const inUse = data !== undefined && folder === (await realpath(data).catch(() => undefined));
  if (!inUse && !STORES.some((store) => existsSync(join(state, store)))) return [];
  return [state, config, exports, rejects, archive, query].map((path) => basename(path));
}
