/*
 * The names that stay are fixed symbolic links through one hidden link, so one rename changes them all:
 *
 *   catalogue-latest.ttl -> .catalogue-latest/latest.ttl        .catalogue-latest -> .catalogue-set-<random>
 *
 * A set's folder never changes once it is in view. A link to a file that the set lacks reads as no file, so a name is
 * made before the rename that needs it, and removed after the one that ends it. Each step is on disk before any that
 * depends on it.
 *
 * Some folders have plain files under these names: those of format 1, and copies that followed the links. What they
 * show is first made into a set, and then each name can become a link while it shows the same. On a disk with no
 * symbolic links the names stay plain files, and are replaced one by one.
 */

import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import {
  chmod,
  chown,
  lstat,
  mkdir,
  open,
  readdir,
  readlink,
  realpath,
  rename,
  rm,
  stat,
  symlink,
  writeFile,
} from 'node:fs/promises';
import { join } from 'node:path';
import { linkOrCopy, syncFolder, unlessAbsent } from '@accession/disk';

/** What follows the base in each name. The manifest is last, for where they change one by one. */
const SUFFIXES = ['latest.ttl', 'latest.csv', 'latest.xml', 'dcat.ttl', 'latest.json'] as const;
type Suffix = (typeof SUFFIXES)[number];

type Content = { readonly file: string } | { readonly text: string };
export type LatestSet = Partial<Record<Suffix, Content>>;

/** How FAT disks, network shares and mounted buckets refuse a symbolic link. */
const NO_LINKS = ['EPERM', 'EACCES', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS', 'EINVAL', 'EIO'];

export class LatestNames {
  readonly #folder: string;
  readonly #base: string;
  readonly #pointer: string;
  readonly #setPrefix: string;

  constructor(folder: string, base: string) {
    this.#folder = folder;
    this.#base = base;
    this.#pointer = `.${base}-latest`;
    this.#setPrefix = `.${base}-set-`;
  }

  async show(set: LatestSet): Promise<void> {
    if (await this.#canLink()) {
      await this.#linkWhatIsShown();
      const name = await this.#makeSet(set);
      await this.#linkNames(set);
      await this.#pointAt(name);
    } else {
      await this.#replaceWithFiles(set);
    }
    await this.#removeUnused();
  }

  /** Restores the links in an interrupted, older or copied folder, and removes unused sets. Each name shows what it did. */
  async repairLinks(): Promise<void> {
    if (!(await this.#isLinked())) {
      if (await this.#canLink()) await this.#linkWhatIsShown();
      else if (existsSync(this.#path(this.#pointer))) await this.#replaceWithFiles(await this.#shown());
    }
    await this.#removeUnused();
  }

  async #canLink(): Promise<boolean> {
    if (process.platform === 'win32') return false; // It cannot rename over a link to a folder.
    const part = this.#partOf('latest');
    await rm(part, { force: true, recursive: true });
    try {
      await symlink(this.#pointer, part);
    } catch (error) {
      if (NO_LINKS.includes((error as NodeJS.ErrnoException).code ?? '')) return false;
      throw error;
    }
    await rm(part);
    return true;
  }

  /** Whether the pointer alone decides what the names show. */
  async #isLinked(): Promise<boolean> {
    if ((await this.#exists(this.#pointer)) && !this.#isSet(await this.#targetOf(this.#pointer))) return false;
    for (const suffix of SUFFIXES) {
      if (await this.#isLink(suffix)) continue;
      if ((await this.#exists(this.#nameOf(suffix))) || existsSync(this.#path(this.#pointer, suffix))) return false;
    }
    return true;
  }

  async #linkWhatIsShown(): Promise<void> {
    if (await this.#isLinked()) return;
    // A copy may have made a folder of the pointer, and no rename replaces a folder with a link.
    const pointer = await lstat(this.#path(this.#pointer)).catch(unlessAbsent);
    if (pointer?.isDirectory()) await this.#replaceWithFiles(await this.#shown());
    const shown = await this.#shown();
    await this.#pointAt(await this.#makeSet(shown));
    await this.#linkNames(shown);
  }

  async #shown(): Promise<LatestSet> {
    const set: LatestSet = {};
    for (const suffix of SUFFIXES) {
      const file = await realpath(this.#path(this.#nameOf(suffix))).catch(unlessAbsent);
      if (file) set[suffix] = { file };
    }
    return set;
  }

  async #makeSet(set: LatestSet): Promise<string> {
    const name = this.#setPrefix + randomBytes(6).toString('hex');
    const path = this.#path(name);
    await mkdir(path);
    // Whoever may read or replace the dumps must be able to do so here, also after an export by another user.
    const { mode, uid, gid } = await stat(this.#folder);
    await Promise.allSettled([chmod(path, mode), chown(path, uid, gid)]);
    for (const [suffix, content] of Object.entries(set)) await writeDurably(join(path, suffix), content);
    await syncFolder(path);
    return name;
  }

  async #linkNames(set: LatestSet): Promise<void> {
    for (const suffix of SUFFIXES) {
      if (!set[suffix] || (await this.#isLink(suffix))) continue;
      await this.#replace(this.#nameOf(suffix), suffix, (part) => symlink(`${this.#pointer}/${suffix}`, part));
    }
  }

  async #pointAt(set: string): Promise<void> {
    await syncFolder(this.#folder);
    await this.#replace(this.#pointer, 'latest', (part) => symlink(set, part));
    await syncFolder(this.#folder);
  }

  async #replaceWithFiles(set: LatestSet): Promise<void> {
    for (const suffix of SUFFIXES) {
      const [name, content] = [this.#nameOf(suffix), set[suffix]];
      if (content) await this.#replace(name, suffix, (part) => writeDurably(part, content));
      else await rm(this.#path(name), { force: true });
    }
    await syncFolder(this.#folder);
    await rm(this.#path(this.#pointer), { force: true, recursive: true });
  }

  async #removeUnused(): Promise<void> {
    const current = await this.#targetOf(this.#pointer);
    const unused = (await readdir(this.#folder)).filter((name) => this.#isSet(name) && name !== current);
    for (const suffix of SUFFIXES) {
      const name = this.#nameOf(suffix);
      if ((await this.#isLink(suffix)) && !existsSync(this.#path(name))) unused.push(name);
    }
    if (unused.length === 0) return;
    // A killed process may have left its last rename off the disk.
    await syncFolder(this.#folder);
    // On NFS a folder stays while someone reads a file of it. The next export tries again.
    for (const name of unused) await rm(this.#path(name), { force: true, recursive: true }).catch(() => {});
  }

  async #replace(name: string, suffix: string, write: (part: string) => Promise<void>): Promise<void> {
    const part = this.#partOf(suffix);
    await write(part);
    await rename(part, this.#path(name));
    // Renaming one hard link to a file over another does nothing.
    await rm(part, { force: true });
  }

  async #isLink(suffix: Suffix): Promise<boolean> {
    return (await this.#targetOf(this.#nameOf(suffix))) === `${this.#pointer}/${suffix}`;
  }

  #isSet(name = ''): boolean {
    return name.startsWith(this.#setPrefix) && /^[\da-f]{12}$/.test(name.slice(this.#setPrefix.length));
  }

  async #targetOf(name: string): Promise<string | undefined> {
    const found = await lstat(this.#path(name)).catch(unlessAbsent);
    return found?.isSymbolicLink() ? readlink(this.#path(name)) : undefined;
  }

  /** Also true of a link that leads nowhere. */
  async #exists(name: string): Promise<boolean> {
    return (await lstat(this.#path(name)).catch(unlessAbsent)) !== undefined;
  }

  #nameOf(suffix: Suffix): string {
    return `${this.#base}-${suffix}`;
  }

  #partOf(suffix: string): string {
    return this.#path(`.${this.#base}-${suffix}.part`);
  }

  #path(...names: string[]): string {
    return join(this.#folder, ...names);
  }
}

async function writeDurably(path: string, content: Content): Promise<void> {
  if ('text' in content) return writeFile(path, content.text, { flush: true });
  await linkOrCopy(content.file, path);
  if ((await stat(path)).nlink > 1) return;
  // Windows flushes only a file that is open for writing, and elsewhere the copy may be read-only.
  const copy = await open(path, process.platform === 'win32' ? 'r+' : 'r');
  await copy.sync().finally(() => copy.close());
}
