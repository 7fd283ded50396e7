/*
 * Opens a file of the exports folder together with the scope that it was made under. The `latest` names may move at any
 * moment, and on some disks one by one, so a scope is never taken from one of them for another. A stamped dump never
 * changes: a `latest` dump is therefore read under the stamped name that its manifest gives.
 */

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { unlessAbsent } from '@accession/disk';
import { EVERYTHING, type Scope } from '@accession/publishing';
import { type OpenFile, openFile } from '@accession/storage';
import { isPublished } from './dumps.ts';
import { objectIn, storedScope } from './stored-scope.ts';

export interface ScopedFile {
  readonly file: OpenFile;
  readonly scope: Scope;
}

type Manifest = Record<string, unknown>;

const NAME = /^(.*)-(\d{17}|latest|dcat)\.(\w+)$/;
/** Finds the last dump that a text names. In DCAT the publisher's own words come first, and might name another. */
const STAMP_OF_A_DUMP = /^.*-(\d{17})\.(?:ttl|csv|xml)\b/s;

export async function openExportFile(folder: string, name: string): Promise<ScopedFile | undefined> {
  const [, base, stamp, extension] = (isPublished(name) && NAME.exec(name)) || [];
  if (!base || !stamp) return undefined;
  if (stamp === 'latest' && extension !== 'json') {
    const manifest = await readManifest(folder, base, stamp);
    const stamped = dumpNamesIn(manifest).find((dump) => dump.endsWith(`.${extension}`));
    const file = stamped && (await openFile(join(folder, stamped)));
    if (file) return { file, scope: storedScope(manifest.scope) };
  }

  const file = await openFile(join(folder, name));
  if (!file) return undefined;
  try {
    if (extension === 'json') return { file, scope: storedScope(objectIn(await textOf(file)).scope) };
    if (stamp === 'latest') return { file, scope: EVERYTHING };
    const own = stamp === 'dcat' ? STAMP_OF_A_DUMP.exec(await textOf(file))?.[1] : stamp;
    return { file, scope: await scopeOfExport(folder, base, own) };
  } catch (error) {
    await file.close();
    throw error;
  }
}

/** The rest of a manifest can name the sources that are left out. */
export async function publicManifest(file: OpenFile): Promise<string> {
  const { created, revision, task, dumps } = objectIn(await textOf(file));
  return `${JSON.stringify({ created, revision, task, dumps }, null, 2)}\n`;
}

export function textOf(file: OpenFile): Promise<string> {
  return text(file.read(0, file.bytes));
}

async function scopeOfExport(folder: string, base: string, stamp: string | undefined): Promise<Scope> {
  for (const which of stamp ? [stamp, 'latest'] : []) {
    const manifest = await readManifest(folder, base, which);
    if (dumpNamesIn(manifest).some((name) => name.startsWith(`${base}-${stamp}.`))) return storedScope(manifest.scope);
  }
  return EVERYTHING;
}

async function readManifest(folder: string, base: string, stamp: string): Promise<Manifest> {
  return objectIn((await readFile(join(folder, `${base}-${stamp}.json`), 'utf8').catch(unlessAbsent)) ?? '');
}

function dumpNamesIn({ dumps }: Manifest): string[] {
  const names = Array.isArray(dumps) ? dumps.map((dump) => String(dump?.name)) : [];
  return names.filter((name) => isPublished(name) && STAMP_OF_A_DUMP.test(name));
}
