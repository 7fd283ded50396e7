import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { list, type Settings, setting, UsageError } from '@accession/config';
import { sourceKey } from '@accession/decisions';
import { dataFolder, dataSettings } from '@accession/disk';
import type { PublishFile } from './publish-file.ts';
import { type Scope, scopeOf } from './scope.ts';

export const publishingSettings = {
  ...dataSettings,
  EXCLUDE_SOURCES: setting(list, {
    about: 'Sources to leave out of the dumps, the query API and OAI-PMH.',
    example: 'mendeley,facebook',
  }),
};

export type PublishingSettings = Settings<typeof publishingSettings>;

/** What is to be published now. With no file, nothing is public. */
export interface Publishing {
  readonly file: PublishFile | undefined;
  readonly scope: Scope;
}

export function publishFilePath(data: string): string {
  return join(dataFolder(data).config, 'publish.yaml');
}

/** Reads the file anew each time. Throws a `UsageError` if it is there but wrong: nothing may then be served or removed. */
export async function readPublishing({
  ACCESSION_DATA,
  EXCLUDE_SOURCES = [],
}: PublishingSettings): Promise<Publishing> {
  const path = publishFilePath(ACCESSION_DATA);
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    if (code !== 'ENOENT') throw new UsageError(`${path} cannot be read (${code})`);
  });
  const file = bytes ? await parse(path, bytes) : undefined;
  return { file, scope: scopeOf({ sources: file?.sources ?? 'all', except: EXCLUDE_SOURCES, hide: file?.hide ?? [] }) };
}

// Loading the parser takes a tenth of a second, which most runs can do without.
async function parse(path: string, bytes: Uint8Array): Promise<PublishFile> {
  const [{ parseYamlFile }, { PUBLISH_FILE }] = await Promise.all([
    import('@accession/config/yaml'),
    import('./publish-file.ts'),
  ]);
  return parseYamlFile(path, bytes, PUBLISH_FILE).value;
}

/** A sentence for each name that matches no source. It may be one that is yet to come, or a typing error. */
export async function unknownSources(settings: PublishingSettings, sources: readonly string[]): Promise<string[]> {
  const listed = (await readPublishing(settings)).file?.sources ?? 'all';
  const known = new Set(sources.map(sourceKey));
  const among = (place: string, names: readonly string[] = []): string[] =>
    names.filter((name) => !known.has(sourceKey(name))).map((name) => `${place} names "${name}", which is no source`);
  return [
    ...among('publish.yaml', listed === 'all' ? [] : listed),
    ...among('EXCLUDE_SOURCES', settings.EXCLUDE_SOURCES),
  ];
}
