import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isFileName } from '@accession/uploads';

export const MEDIA_TYPES = {
  ttl: 'text/turtle; charset=utf-8',
  csv: 'text/csv; charset=utf-8',
  xml: 'application/marcxml+xml',
  json: 'application/json',
} as const;

export interface Dump {
  readonly name: string;
  readonly extension: 'ttl' | 'csv' | 'xml';
  readonly bytes: number;
  readonly entities: number;
  readonly sha256: string;
}

/** The latest dumps of one export-generator, as its `<base>-latest.json` lists them. */
export interface Export {
  readonly base: string;
  readonly created: string;
  readonly dumps: readonly Dump[];
}

const PUBLISHED = /^[^.].*-(\d{17}\.(ttl|csv|xml)|latest\.(ttl|csv|xml|json)|dcat\.ttl)$/;
const MANIFEST = '-latest.json';

/** Nothing else in the folder is served, since it may be shared with other programs. */
export function isPublished(name: string): boolean {
  return isFileName(name) && PUBLISHED.test(name);
}

export async function latestExports(folder: string): Promise<Export[]> {
  const names = existsSync(folder) ? await readdir(folder) : [];
  // The name is a link, which leads nowhere until the first export is published.
  const isManifest = (name: string): boolean =>
    isPublished(name) && name.endsWith(MANIFEST) && existsSync(join(folder, name));
  const manifests = names.filter(isManifest).sort();
  return Promise.all(
    manifests.map(async (name) => {
      const { created, dumps }: Export = JSON.parse(await readFile(join(folder, name), 'utf8'));
      return { base: name.slice(0, -MANIFEST.length), created, dumps };
    }),
  );
}

export function dumpUrl(name: string): string {
  return `/exports/${encodeURIComponent(name)}`;
}
