import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';
import type { Destination } from './destination-file.ts';

/** Notepad adds the `.txt`. */
const FILE_NAME = /^([^.].*?)\.ya?ml(\.txt)?$/i;

export function destinationFolder(data: string): string {
  return join(dataFolder(data).config, 'destinations');
}

export async function destinationNames(data: string): Promise<string[]> {
  return [...new Set((await destinationFiles(data)).map(({ name }) => name))];
}

/** Throws a `UsageError` if any file is wrong. */
export async function readDestinations(data: string): Promise<Destination[]> {
  const destinations: Destination[] = [];
  for (const name of await destinationNames(data)) destinations.push(await readDestination(data, name));
  return destinations;
}

/** Reads the file anew each time. Throws a `UsageError` if it is missing or wrong. */
export async function readDestination(data: string, name: string): Promise<Destination> {
  const [first, second] = (await destinationFiles(data)).filter((file) => file.name === name);
  const path = join(destinationFolder(data), first?.file ?? `${name}.yaml`);
  if (!first) throw new UsageError(`there is no destination "${name}": expected the file ${path}`);
  if (second) throw new UsageError(`${path} and ${second.file} describe the same destination: remove one of them`);
  if (/\.txt$/i.test(path)) throw new UsageError(`${path} is not read as a destination: rename it to ${name}.yaml`);
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new UsageError(`${path} cannot be read (${code})`);
  });
  // Loading the parser and the kinds takes time, which an installation with no destination can do without.
  const { parseDestination } = await import('./destination-file.ts');
  const { root, config } = dataFolder(data);
  return parseDestination({ name, path, bytes }, { data: root, config });
}

async function destinationFiles(data: string): Promise<{ name: string; file: string }[]> {
  const files = await readdir(destinationFolder(data)).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'ENOENT') return [];
    throw new UsageError(`${destinationFolder(data)} cannot be listed (${code})`);
  });
  return files.sort().flatMap((file) => {
    const name = FILE_NAME.exec(file)?.[1];
    return name === undefined ? [] : { name, file };
  });
}
