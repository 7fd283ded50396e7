import { type Dirent, existsSync, type Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, normalize, relative, sep } from 'node:path';
import { UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';

export interface FindOptions {
  /** A glob on the path below the folder that is walked. */
  readonly filter?: string | undefined;
  /**
   * The data folder in use, whose output must not be taken for deliveries. Other data folders are known by their
   * stores.
   */
  readonly data?: string | undefined;
  /** Told of a folder that cannot be listed, and then the search goes on. Without it, that is an error. */
  readonly onUnreadable?: (error: Error) => void;
  /** Told of each upload that is under way, and each link that leads nowhere. Neither is a delivery. */
  readonly onUnfinished?: (path: string) => void;
  /** Told of each folder just before it is listed. */
  readonly onFolder?: (path: string) => void;
}

const PASSED_OVER = /^\.|\.(done|part|filepart)$|^lost\+found$/;
const UPLOADING = /\.(part|filepart)$/;
const STORES = ['jobs.sqlite', 'queue.sqlite', 'catalogue.sqlite'];

/** The files that are named, and the files in and below the named folders in order of name. No file comes twice. */
export async function findDeliveries(paths: readonly string[], options: FindOptions = {}): Promise<string[]> {
  const matches = options.filter
    ? (await import('picomatch')).default(options.filter, { posix: true })
    : (): boolean => true;
  const found = new Set<string>();
  for (const path of paths) {
    if ((await statOfGiven(path)).isFile()) {
      found.add(normalize(path));
      continue;
    }
    for await (const file of walk(path, options, new Set())) {
      if (matches(relative(path, file).replaceAll(sep, '/'))) found.add(file);
    }
  }
  return [...found];
}

/** Throws a `UsageError` that names the path, unless it is a file or a folder. */
export async function statOfGiven(path: string): Promise<Stats> {
  const stats = await statIfThere(path);
  if (!stats) throw new UsageError(`${path}: there is no such file or folder`);
  if (stats.isFile() || stats.isDirectory()) return stats;
  throw new UsageError(`${path} is a pipe or a device: save the delivery to a file, and give that`);
}

export function isPassedOver(path: string): boolean {
  return PASSED_OVER.test(basename(path));
}

/** `undefined` for a file that has gone, as one does when another extractor renames it. */
export function statIfThere(path: string): Promise<Stats | undefined> {
  return stat(path).catch((error: NodeJS.ErrnoException) => {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(error.code ?? '')) return undefined;
    throw error;
  });
}

async function* walk(folder: string, options: FindOptions, walked: Set<string>): AsyncGenerator<string> {
  let real: string;
  let children: Dirent[];
  options.onFolder?.(folder);
  try {
    real = await realpath(folder);
    children = await readdir(folder, { withFileTypes: true });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return;
    if (!options.onUnreadable) throw error;
    return options.onUnreadable(error as Error);
  }
  if (walked.has(real)) return; // Links can lead in a circle.
  walked.add(real);

  const output = await outputIn(real, options);
  for (const child of children.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, child.name);
    if (UPLOADING.test(child.name)) options.onUnfinished?.(path);
    if (isPassedOver(child.name) || output.includes(child.name)) continue;
    const kind = child.isSymbolicLink() ? await statIfThere(path) : child;
    if (!kind) options.onUnfinished?.(path);
    else if (kind.isFile()) yield path;
    else if (kind.isDirectory()) yield* walk(path, options, walked);
  }
}

/** The names of what Accession itself writes in this folder, if it is a data folder. */
async function outputIn(folder: string, { data }: FindOptions): Promise<string[]> {
  const { state, config, exports, rejects, archive, query } = dataFolder(folder);
  const inUse = data !== undefined && folder === (await realpath(data).catch(() => undefined));
  if (!inUse && !STORES.some((store) => existsSync(join(state, store)))) return [];
  return [state, config, exports, rejects, archive, query].map((path) => basename(path));
}
