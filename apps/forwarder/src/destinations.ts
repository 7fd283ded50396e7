import { join } from 'node:path';
import { UsageError } from '@accession/config';
import { dataFolder, listConfigFiles, ParsedFiles, readConfigFile } from '@accession/disk';
import type { Destination } from './destination-file.ts';

const WORDS = { one: 'a destination', two: 'describe the same destination' };
const parsedFiles = new ParsedFiles<Destination>();

export function destinationFolder(data: string): string {
  return join(dataFolder(data).config, 'destinations');
}

export async function destinationNames(data: string): Promise<string[]> {
  return [...new Set((await listConfigFiles(destinationFolder(data))).map(({ stem }) => stem))];
}

/** Throws a `UsageError` if any file is wrong. */
export async function readDestinations(data: string): Promise<Destination[]> {
  const destinations: Destination[] = [];
  for (const name of await destinationNames(data)) destinations.push(await readDestination(data, name));
  return destinations;
}

/** Reads the file anew each time. Throws a `UsageError` if it is missing or wrong. */
export async function readDestination(data: string, name: string): Promise<Destination> {
  const folder = destinationFolder(data);
  const [first, second] = (await listConfigFiles(folder)).filter(({ stem }) => stem === name);
  if (!first)
    throw new UsageError(`there is no destination "${name}": expected the file ${join(folder, `${name}.yaml`)}`);
  const file = await readConfigFile(first, second, WORDS);
  return parsedFiles.get(file, async () => {
    // Loading the parser and the kinds takes time, which an installation with no destination can do without.
    const { parseDestination } = await import('./destination-file.ts');
    const { root, config } = dataFolder(data);
    return parseDestination({ ...file, name }, { data: root, config });
  });
}
