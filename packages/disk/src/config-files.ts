/* A folder below config/ that holds one YAML file for each thing of a kind, such as sources/gpo.yaml. */
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '@accession/config';

export interface ConfigFile {
  readonly path: string;
  /** Like `gpo.yaml`. */
  readonly name: string;
  /** Like `gpo`. */
  readonly stem: string;
}

export interface ConfigFileContent extends ConfigFile {
  readonly bytes: Buffer;
}

/** Notepad adds `.txt`. Such a file is listed, so that it can be refused and is not overlooked. */
const FILE_NAME = /^([^.].*?)\.ya?ml(\.txt)?$/i;

/** In order of name. Throws a `UsageError` if the folder is there and cannot be listed. */
export async function listConfigFiles(folder: string): Promise<ConfigFile[]> {
  const names = await readdir(folder).catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'ENOENT') return [];
    throw new UsageError(`${folder} cannot be listed (${code})`);
  });
  return names.sort().flatMap((name) => {
    const stem = FILE_NAME.exec(name)?.[1];
    return stem === undefined ? [] : { path: join(folder, name), name, stem };
  });
}

/** `second` is another file for the same thing, which is a `UsageError`. So is a file that cannot be read. */
export async function readConfigFile(
  file: ConfigFile,
  second: ConfigFile | undefined,
  words: { readonly one: string; readonly two: string },
): Promise<ConfigFileContent> {
  const { path, stem } = file;
  if (second) throw new UsageError(`${path} and ${second.name} ${words.two}: remove one of them`);
  if (/\.txt$/i.test(path)) throw new UsageError(`${path} is not read as ${words.one}: rename it to ${stem}.yaml`);
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw new UsageError(`${path} cannot be read (${code})`);
  });
  return { ...file, bytes };
}

/**
 * Keeps the last result for each path, right or wrong, and parses again only when the bytes differ. Services read the same
 * files several times a second, and parsing costs far more than reading.
 */
export class ParsedFiles<Parsed> {
  readonly #last = new Map<string, { readonly bytes: Buffer; readonly parsed: Promise<Parsed> }>();

  get({ path, bytes }: Pick<ConfigFileContent, 'path' | 'bytes'>, parse: () => Promise<Parsed>): Promise<Parsed> {
    const last = this.#last.get(path);
    if (last?.bytes.equals(bytes)) return last.parsed;
    const parsed = parse();
    this.#last.set(path, { bytes, parsed });
    return parsed;
  }
}
