import { statSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessAbsent } from '@accession/disk';
import type { Scope } from '@accession/publishing';
import { isFileName } from '@accession/uploads';
import { storedScope } from './stored-scope.ts';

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
  readonly scope: Scope;
}

const PUBLISHED = /^[^.].*-((\d{17}|latest)\.(ttl|csv|xml|json)|dcat\.ttl)$/;
const MANIFEST = '-latest.json';

/** Nothing else in the folder is served, since it may be shared with other programs. */
export function isPublished(name: string): boolean {
  return isFileName(name) && PUBLISHED.test(name);
}

export async function latestExports(folder: string): Promise<Export[]> {
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? await readdir(folder) : [];
  const exports: Export[] = [];
  for (const name of names.filter((name) => isPublished(name) && name.endsWith(MANIFEST)).sort()) {
    // The name is a link, which leads nowhere while no export is published.
    const text = await readFile(join(folder, name), 'utf8').catch(unlessAbsent);
    if (text === undefined) continue;
    const { created, dumps, scope }: Export = JSON.parse(text);
    exports.push({ base: name.slice(0, -MANIFEST.length), created, dumps, scope: storedScope(scope) });
  }
  return exports;
}

export function dumpUrl(name: string): string {
  return `/exports/${encodeURIComponent(name)}`;
}
