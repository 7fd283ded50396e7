/*
 * Dumps are written under hidden names. When all are whole and on disk, their manifest is written as "pending",
 * they get their real names, and they are registered. The `latest` names then move to them, all at once.
 *
 * `settle` ends what a killed process began: a pending export whose dumps are all there, and registered, goes
 * forward. Any other is removed. Only the holder of the export lease may write here.
 *
 * Exports that a narrower scope does not cover are withdrawn. A hidden note names them first, and stays until their
 * files, tasks and metadata have all gone. So whoever comes after a kill can finish that, whatever the scope is by then.
 */

import { existsSync, renameSync, statSync } from 'node:fs';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { removeDeadPartFiles, syncFolder } from '@accession/disk';
import { describeInDcat } from './dcat.ts';
import { DumpWriter } from './dump-writer.ts';
import { LatestNames, type LatestSet } from './latest-names.ts';
import type { Dump, Extension, Manifest } from './manifest.ts';
import { type OwnExport, ownExports, readOwnJson, type StampedFile, stampedFiles, withFiles } from './own-exports.ts';

const UNFINISHED = /^(\d{17}\.\w+|latest(\.\w+)?|dcat\.ttl|(pending|withdrawn)\.json)\.part$/;

/** An export that is being written. */
export interface Draft {
  readonly created: string;
  readonly folder: string;
  readonly writers: readonly DumpWriter[];
  open(extension: Extension): Promise<DumpWriter>;
  discard(): Promise<void>;
}

/** The files of withdrawn exports, and the tasks that made them. */
export interface Withdrawn {
  readonly names: readonly string[];
  readonly tasks: readonly string[];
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
    return readOwnJson(this.#public('latest.json'));
  }

  async ownExports(): Promise<OwnExport[]> {
    return ownExports(this.path, this.#base, await this.latest());
  }

  /** The files that are named like dumps, and are not known to be Accession's. */
  async othersDumps(): Promise<string[]> {
    const own = new Set((await this.ownExports()).flatMap(({ names }) => names));
    return (await this.#dumps()).map(({ name }) => name).filter((name) => !own.has(name));
  }

  holds({ dumps }: Manifest): boolean {
    return dumps.every(({ name, bytes }) => statSync(join(this.path, name), { throwIfNoEntry: false })?.size === bytes);
  }

  async draft(): Promise<Draft> {
    // Names sort by age, also after the clock was set back.
    const newest = (await stampedFiles(this.path, this.#base))[0]?.created;
    const created = new Date(Math.max(Date.now(), newest ? Date.parse(newest) + 1 : 0)).toISOString();
    const writers: DumpWriter[] = [];
    const open = async (extension: Extension): Promise<DumpWriter> => {
      const name = this.#stamped(created, extension);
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
    // 0.1.0 kept no manifest beside its dumps.
    const latest = await this.latest().catch(() => undefined);
    if (latest && this.holds(latest)) await this.#keepBesideDumps(latest);
    await this.#writeJson(`${this.#base}-pending.json`, manifest);
    await syncFolder(this.path);
    await this.#keepBesideDumps(manifest);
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
    const pending = await readOwnJson<Manifest>(this.#public('pending.json'));
    if (!pending) return this.#latestNames.repairLinks();
    if (this.holds(pending) && (await isRegistered(pending))) return this.#makeLatest(pending);
    const latest = await this.latest();
    // Where the names change one by one, some may show the pending dumps already.
    if (latest && this.holds(latest)) await this.#latestNames.show(this.#setOf(latest));
    else await this.#latestNames.repairLinks();
    if (latest?.created !== pending.created) await this.remove(this.#namesOf(pending));
    await rm(this.#public('pending.json'));
  }

  /** Whether the dump before this empty one held something. Of another tool's dump, only the size can tell. */
  async hadMoreThan({ extension, bytes }: Dump): Promise<boolean> {
    const latest = await this.latest();
    if (latest) return latest.dumps.some((dump) => dump.extension === extension && dump.entities > 0);
    const before = (await this.#dumps()).find((dump) => dump.extension === extension);
    return before !== undefined && statSync(join(this.path, before.name)).size > bytes;
  }

  /** The files of Accession's own exports, and of the `registered` ones, before the last `keep`. Oldest first. */
  async surplus(
    latest: Manifest,
    keep: number,
    registered: readonly string[],
  ): Promise<{ names: string[]; keptSince: string }> {
    const own = withFiles(
      await this.ownExports(),
      (await this.#dumps()).filter(({ name }) => registered.includes(name)),
    );
    const kept = own.filter(({ names }) => names.some((name) => !name.endsWith('.json'))).slice(0, keep);
    const keptSince = [latest, ...kept].map(({ created }) => created).sort()[0] as string;
    return {
      names: own
        .filter(({ created }) => created < keptSince)
        .reverse()
        .flatMap(({ names }) => names),
      keptSince,
    };
  }

  /** Removes these exports, and those of an earlier call. `forget` says whether their tasks are gone too. */
  async withdraw(exports: readonly OwnExport[], forget: (withdrawn: Withdrawn) => Promise<boolean>): Promise<void> {
    const note = `.${this.#base}-withdrawn.json`;
    const earlier = await readOwnJson<Withdrawn>(join(this.path, note));
    if (!earlier && exports.length === 0) return;
    const files = exports.flatMap(({ manifest, names }) => (manifest ? this.#namesOf(manifest) : names));
    const withdrawn = {
      names: [...new Set([...(earlier?.names ?? []), ...files])],
      tasks: [...new Set([...(earlier?.tasks ?? []), ...exports.flatMap(({ manifest }) => manifest?.task ?? [])])],
    };
    if (exports.length > 0) await this.#writeJson(note, withdrawn);
    await syncFolder(this.path);
    const latest = await this.latest();
    if (!latest || latest.dumps.some(({ name }) => withdrawn.names.includes(name))) await this.#latestNames.show({});
    const there = new Set(await readdir(this.path));
    await this.remove(withdrawn.names.filter((name) => there.has(name)));
    await syncFolder(this.path);
    if (await forget(withdrawn)) await rm(join(this.path, note));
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

  async #keepBesideDumps(manifest: Manifest): Promise<void> {
    const name = this.#stamped(manifest.created, 'json');
    if (!existsSync(join(this.path, name))) await this.#writeJson(name, manifest);
  }

  async #writeJson(name: string, value: Manifest | Withdrawn): Promise<void> {
    const part = this.#part(name.replace(/^\./, ''));
    await writeFile(part, textOf(value), { flush: true });
    await rename(part, join(this.path, name));
  }

  /** Newest first. */
  async #dumps(): Promise<StampedFile[]> {
    return (await stampedFiles(this.path, this.#base)).filter(({ extension }) => extension !== 'json');
  }

  #namesOf({ created, dumps }: Manifest): string[] {
    return [...dumps.map(({ name }) => name), this.#stamped(created, 'json')];
  }

  #stamped(created: string, extension: Extension | 'json'): string {
    return `${this.#base}-${created.replace(/\D/g, '')}.${extension}`;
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

function textOf(value: Manifest | Withdrawn): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
