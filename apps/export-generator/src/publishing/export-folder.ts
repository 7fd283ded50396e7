/*
 * Dumps are written under hidden names. When all are whole and on disk, their manifest is written as "pending",
 * they get their real names, and they are registered. The `latest` names then move to them, all at once.
 *
 * `settle` ends what a killed process began: a pending export whose dumps are all there, and registered, goes
 * forward. Any other is removed. Only the holder of the export lease may write here.
 */

import { existsSync, renameSync, statSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { removeDeadPartFiles, syncFolder } from '@accession/disk';
import { describeInDcat } from './dcat.ts';
import { DumpWriter } from './dump-writer.ts';
import { LatestNames, type LatestSet } from './latest-names.ts';
import type { Dump, Extension, Manifest } from './manifest.ts';

const STAMPED = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d{3})\.(ttl|csv|xml)$/;
const UNFINISHED = /^(\d{17}\.\w+|latest(\.\w+)?|dcat\.ttl|pending\.json)\.part$/;

/** An export that is being written. */
export interface Draft {
  readonly created: string;
  readonly folder: string;
  readonly writers: readonly DumpWriter[];
  open(extension: Extension): Promise<DumpWriter>;
  discard(): Promise<void>;
}

export class ExportFolder {
  readonly path: string;
  readonly #base: string;
  readonly #latestNames: LatestNames;

  constructor(path: string, base: string) {
    this.path = path;
    this.#base = base;
    this.#latestNames = new LatestNames(path, base);
  }

  /** The last export that was published. Its dumps may have been removed since. */
  latest(): Promise<Manifest | undefined> {
    return readManifest(this.#public('latest.json'));
  }

  holds({ dumps }: Manifest): boolean {
    return dumps.every(({ name, bytes }) => statSync(join(this.path, name), { throwIfNoEntry: false })?.size === bytes);
  }

  async draft(): Promise<Draft> {
    // Names sort by age, also after the clock was set back.
    const newest = (await this.#dumps())[0]?.created;
    const created = new Date(Math.max(Date.now(), newest ? Date.parse(newest) + 1 : 0)).toISOString();
    const writers: DumpWriter[] = [];
    const open = async (extension: Extension): Promise<DumpWriter> => {
      const name = `${this.#base}-${created.replace(/\D/g, '')}.${extension}`;
      const writer = await DumpWriter.open(this.#part(name), name, extension);
      writers.push(writer);
      return writer;
    };
    const discard = async (): Promise<void> => {
      for (const writer of writers) await writer.discard();
    };
    return { created, folder: this.path, writers, open, discard };
  }

  async publish(manifest: Manifest, register: () => Promise<void>): Promise<void> {
    const pending = this.#part(`${this.#base}-pending.json`);
    await writeFile(pending, textOf(manifest), { flush: true });
    await rename(pending, this.#public('pending.json'));
    await syncFolder(this.path);
    for (const { name } of manifest.dumps) renameSync(this.#part(name), join(this.path, name));
    await syncFolder(this.path);
    await register();
    await this.#makeLatest(manifest);
  }

  async settle(isRegistered: (manifest: Manifest) => Promise<boolean>): Promise<void> {
    await mkdir(this.path, { recursive: true });
    for (const name of await readdir(this.path)) {
      if (UNFINISHED.test(after(`.${this.#base}-`, name)))
        await rm(join(this.path, name), { force: true, recursive: true });
    }
    await removeDeadPartFiles(this.path);
    const pending = await readManifest(this.#public('pending.json'));
    if (!pending) return this.#latestNames.tidy();
    if (this.holds(pending) && (await isRegistered(pending))) return this.#makeLatest(pending);
    const latest = await this.latest();
    // Where the names change one by one, some may show the pending dumps already.
    if (latest && this.holds(latest)) await this.#latestNames.show(this.#setOf(latest));
    else await this.#latestNames.tidy();
    if (latest?.created !== pending.created) await this.remove(pending.dumps.map(({ name }) => name));
    await rm(this.#public('pending.json'));
  }

  /** Whether the dump before this empty one held something. Of another tool's dump, only the size can tell. */
  async hadMoreThan({ extension, bytes }: Dump): Promise<boolean> {
    const latest = await this.latest();
    if (latest) return latest.dumps.some((dump) => dump.extension === extension && dump.entities > 0);
    const before = (await this.#dumps()).find((dump) => dump.extension === extension);
    return before !== undefined && statSync(join(this.path, before.name)).size > bytes;
  }

  /** The dumps that are older than the last `keep` of each format. Formats count apart, as other tools stamp each apart. */
  async surplus(latest: Manifest, keep: number): Promise<{ names: string[]; keptSince: string }> {
    const dumps = await this.#dumps();
    const kept = latest.dumps.flatMap(({ extension }) =>
      dumps.filter((dump) => dump.extension === extension).slice(0, keep),
    );
    const keptSince = kept.map(({ created }) => created).sort()[0] ?? latest.created;
    return { names: dumps.filter(({ created }) => created < keptSince).map(({ name }) => name), keptSince };
  }

  async remove(names: readonly string[]): Promise<void> {
    for (const name of names) await rm(join(this.path, name), { force: true });
  }

  async #makeLatest(manifest: Manifest): Promise<void> {
    await this.#latestNames.show(this.#setOf(manifest));
    await rm(this.#public('pending.json'));
    await syncFolder(this.path);
  }

  #setOf(manifest: Manifest): LatestSet {
    const set: LatestSet = {
      'latest.json': { text: textOf(manifest) },
      'dcat.ttl': { text: describeInDcat(this.#base, manifest) },
    };
    for (const { extension, name } of manifest.dumps) set[`latest.${extension}`] = { file: join(this.path, name) };
    return set;
  }

  /** Newest first. */
  async #dumps(): Promise<{ name: string; created: string; extension: string }[]> {
    const names = (await readdir(this.path)).sort().reverse();
    return names.flatMap((name) => {
      const rest = after(`${this.#base}-`, name);
      const created = rest.replace(STAMPED, '$1-$2-$3T$4:$5:$6.$7Z');
      return STAMPED.test(rest) && Date.parse(created) ? [{ name, created, extension: rest.slice(-3) }] : [];
    });
  }

  #public(suffix: string): string {
    return join(this.path, `${this.#base}-${suffix}`);
  }

  #part(name: string): string {
    return join(this.path, `.${name}.part`);
  }
}

function after(prefix: string, name: string): string {
  return name.startsWith(prefix) ? name.slice(prefix.length) : '';
}

function textOf(manifest: Manifest): string {
  return `${JSON.stringify(manifest, null, 2)}\n`;
}

async function readManifest(path: string): Promise<Manifest | undefined> {
  if (!existsSync(path)) return undefined;
  try {
    return JSON.parse(await readFile(path, 'utf8'));
  } catch (error) {
    throw new Error(
      `${path} cannot be read (${(error as Error).message}): remove it, and the next export makes it anew`,
    );
  }
}
