import { existsSync } from 'node:fs';
import { open, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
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
  return own.sort((a, b) => (a.created < b.created ? 1 : -1));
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

/** Another program's JSON may have such a name too. */
async function manifestAt(path: string, created: string): Promise<Manifest | undefined> {
  const found = await readOwnJson<Manifest>(path).catch(() => undefined);
  return found?.created === created && Array.isArray(found.dumps) ? found : undefined;
}

async function firstRecognised(folder: string, files: readonly StampedFile[]): Promise<StampedFile | undefined> {
  for (const file of files) {
    if (BEGINNINGS[file.extension]?.test(await beginningOf(join(folder, file.name)).catch(() => ''))) return file;
  }
  return undefined;
}

async function beginningOf(path: string): Promise<string> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(BEGINNING_BYTES)).finally(() => file.close());
  return buffer.toString('utf8', 0, bytesRead);
}
