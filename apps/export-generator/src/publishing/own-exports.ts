import { createReadStream, existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { unlessAbsent } from '@accession/disk';
import type { Manifest } from './manifest.ts';

const STAMPED = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d{3})\.(ttl|csv|xml|json)$/;

/** 0.1.0 kept only the latest manifest. Its older exports are known by its CSV's header, or its Turtle's layout. */
const BEGINNINGS: Readonly<Record<string, RegExp>> = {
  csv: /^source,format,id,title,creators,contributors,publisher,date,language,subjects,isbn,issn,links,type,doi\n/,
  ttl: /^(<[^\s>]+>|_:\S+)\n {2}(a|<[^\s>]+>) \S/,
};
const BEGINNING_BYTES = 4096;

export interface StampedFile {
  readonly name: string;
  readonly created: string;
  readonly extension: string;
}

/** An export that Accession wrote. */
export interface OwnExport {
  readonly created: string;
  readonly manifest: Manifest | undefined;
  /** Its files that are there. The one that it is known by comes last, so that a removal cut short can go on. */
  readonly names: readonly string[];
}

/** The files that are named like dumps or their manifests, whoever wrote them. Newest first. */
export async function stampedFiles(folder: string, base: string): Promise<StampedFile[]> {
  const names = ((await readdir(folder).catch(unlessAbsent)) ?? []).sort().reverse();
  return names.flatMap((name) => {
    const rest = name.startsWith(`${base}-`) ? name.slice(base.length + 1) : '';
    const created = rest.replace(STAMPED, '$1-$2-$3T$4:$5:$6.$7Z');
    return STAMPED.test(rest) && Date.parse(created) ? [{ name, created, extension: rest.slice(18) }] : [];
  });
}

/** Newest first. The latest is among them even if its dated files have gone, since the `latest` names outlast those. */
export async function ownExports(folder: string, base: string, latest: Manifest | undefined): Promise<OwnExport[]> {
  const byTime = new Map<string, StampedFile[]>(latest ? [[latest.created, []]] : []);
  for (const file of await stampedFiles(folder, base)) {
    byTime.set(file.created, [...(byTime.get(file.created) ?? []), file]);
  }
  const own: OwnExport[] = [];
  for (const [created, files] of byTime) {
    const beside = files.find(({ extension }) => extension === 'json');
    const kept = beside && (await manifestAt(join(folder, beside.name), created));
    const manifest = created === latest?.created ? latest : kept;
    const proof = manifest ? kept && beside : await firstRecognised(folder, files);
    if (!manifest && !proof) continue;
    const dumps = files.filter(({ name, extension }) =>
      manifest ? manifest.dumps.some((dump) => dump.name === name) : extension !== 'json',
    );
    const names = [...dumps.filter((file) => file !== proof), ...(proof ? [proof] : [])].map(({ name }) => name);
    own.push({ created, manifest, names });
  }
  own.push(...(await earlierTables(folder, own, [...byTime.values()].flat())));
  return own.sort((a, b) => (a.created < b.created ? 1 : -1));
}

/** The exports, with these files among them too. Newest first. */
export function withFiles(exports: readonly OwnExport[], files: readonly StampedFile[]): OwnExport[] {
  const byTime = new Map(exports.map((one) => [one.created, one]));
  for (const { name, created } of files) {
    const { manifest, names = [] } = byTime.get(created) ?? {};
    if (!names.includes(name)) byTime.set(created, { created, manifest, names: [name, ...names] });
  }
  return [...byTime.values()].sort((a, b) => (a.created < b.created ? 1 : -1));
}

export async function readOwnJson<T>(path: string): Promise<T | undefined> {
  if (!existsSync(path)) return undefined;
  try {
    return JSON.parse(await readFile(path, 'utf8'));
  } catch (error) {
    throw new Error(
      `${path} cannot be read (${(error as Error).message}): remove it, and the next export makes it anew`,
    );
  }
}

/**
 * A configured CSV has no mark of its own. If the last export of 0.1.0 was only a CSV, the earlier ones with its header
 * count as its too, unless there is Turtle from another program, such as lblod's, which writes both.
 */
async function earlierTables(
  folder: string,
  own: readonly OwnExport[],
  files: readonly StampedFile[],
): Promise<OwnExport[]> {
  const last = own.find(({ manifest }) => manifest && !manifest.scope)?.manifest;
  const [table, second] = last?.dumps ?? [];
  const unknown = files.filter(({ name }) => !own.some(({ names }) => names.includes(name)));
  if (!last || table?.extension !== 'csv' || second || unknown.some(({ extension }) => extension === 'ttl')) return [];
  const headerOf = async (name: string): Promise<string | undefined> =>
    /^.+\n/.exec(await beginningOf(folder, name))?.[0];
  const header = await headerOf(table.name);
  const tables: OwnExport[] = [];
  for (const { name, created, extension } of header ? unknown : []) {
    if (extension !== 'csv' || created >= last.created || (await headerOf(name)) !== header) continue;
    tables.push({ created, manifest: undefined, names: [name] });
  }
  return tables;
}

/** Another program's JSON may have such a name too. */
async function manifestAt(path: string, created: string): Promise<Manifest | undefined> {
  const found = await readOwnJson<Manifest>(path).catch(() => undefined);
  return found?.created === created && Array.isArray(found.dumps) ? found : undefined;
}

async function firstRecognised(folder: string, files: readonly StampedFile[]): Promise<StampedFile | undefined> {
  for (const file of files) {
    if (BEGINNINGS[file.extension]?.test(await beginningOf(folder, file.name))) return file;
  }
  return undefined;
}

/** It is empty for what cannot be read. */
async function beginningOf(folder: string, name: string): Promise<string> {
  return text(createReadStream(join(folder, name), { end: BEGINNING_BYTES })).catch(() => '');
}
