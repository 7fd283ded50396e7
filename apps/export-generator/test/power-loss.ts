import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

/** A disk on which any change to a folder since its last flush may be lost, whatever becomes of the others. */
export class PowerLoss {
  readonly #root: string;
  readonly #flushed = new Map();

  constructor(root: string) {
    this.#root = root;
    this.flush(root);
    for (const [name, { isFolder }] of Object.entries(entriesOf(root))) if (isFolder) this.flush(join(root, name));
  }

  flush(path: string) {
    if (lstatSync(path).isDirectory()) this.#flushed.set(relative(this.#root, path), entriesOf(path));
  }

  /** Every way that these names could read if the power went now. */
  views(names: string[]) {
    const [flushed, now] = [this.#flushed.get(''), entriesOf(this.#root)];
    let folders = [{}];
    for (const name of Object.keys({ ...flushed, ...now }).filter((name) => !/\d{17}|\.part$/.test(name))) {
      const entries = isDeepStrictEqual(flushed[name], now[name]) ? [now[name]] : [flushed[name], now[name]];
      folders = folders.flatMap((folder) => entries.map((entry) => ({ ...folder, [name]: entry })));
    }
    // At worst, a subfolder has lost both what was removed and what was not flushed.
    const subfolders = Object.keys(now).filter((name) => now[name].isFolder);
    const inside = Object.fromEntries(subfolders.map((name) => [name, entriesOf(join(this.#root, name))]));
    const read = (folder, name) => {
      const { text, target } = folder[name] ?? {};
      if (!target) return text;
      const [through, file] = target.split('/');
      const last = folder[through]?.target ?? through;
      return folder[last]?.isFolder && inside[last]?.[file] && this.#flushed.get(last)?.[file]?.text;
    };
    return folders.map((folder) => names.map((name) => read(folder, name) || undefined));
  }
}

function entriesOf(folder: string) {
  const entryOf = (path) => {
    const found = lstatSync(path);
    if (found.isSymbolicLink()) return { target: readlinkSync(path) };
    return found.isDirectory() ? { isFolder: true } : { text: readFileSync(path, 'utf8') };
  };
  return Object.fromEntries(readdirSync(folder).map((name) => [name, entryOf(join(folder, name))]));
}
