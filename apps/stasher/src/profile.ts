import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Layer, UsageError } from '@accession/config';
import { parseEDNString } from 'edn-data';
import { stasherSettings } from './settings.ts';

const USED = new Set(Object.entries(stasherSettings).flatMap(([name, { aliases = [] }]) => [name, ...aliases]));

export interface Profile {
  readonly layer: Layer;
  /** One for each key that is no setting of the stasher. */
  readonly warnings: readonly string[];
}

/** The settings in `config/<profile>/config.edn`, where `:url-base` stands for `URL_BASE`. */
export async function readProfile(profile: string): Promise<Profile> {
  const path = join('config', profile, 'config.edn');
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    throw new UsageError(`--profile ${profile} stands for ${path}, which cannot be read (${error.code})`);
  });
  if (!isUtf8(bytes)) throw new UsageError(`${path} is not in UTF-8: save it as that`);
  const entries = entriesOf(new TextDecoder().decode(bytes));
  // The parser's own message could quote a secret.
  if (!entries) throw new UsageError(`${path} is not one whole EDN map, like {:archive-s3-bucket "deposit-archive"}`);
  const layer: Record<string, string | undefined> = {};
  const warnings: string[] = [];
  for (const [key, value] of entries) {
    const [name, where] = [String(key).toUpperCase().replace(/[-.]/g, '_'), `:${key} in ${path}`];
    if (USED.has(name)) layer[name] = textOf(value, where);
    else warnings.push(`${where} is no setting of the stasher, and is ignored`);
  }
  return { layer, warnings };
}

function entriesOf(edn: string): [unknown, unknown][] | undefined {
  try {
    // The parser needs a line break to end a comment.
    const map = parseEDNString(`${edn}\n`, {
      mapAs: 'map',
      setAs: 'array',
      listAs: 'array',
      keywordAs: 'string',
      symbolAs: 'string',
    });
    return map instanceof Map ? [...map] : undefined;
  } catch {
    return undefined;
  }
}

function textOf(value: unknown, where: string): string | undefined {
  if (value === null) return undefined;
  const items = [value].flat();
  if (items.every((item) => typeof item !== 'object')) return items.join(',');
  throw new UsageError(`${where} is nested or tagged: expected a string, a number, or a vector of them`);
}
