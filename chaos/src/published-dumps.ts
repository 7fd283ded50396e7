import { closeSync, type FSWatcher, fstatSync, openSync, readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';

export interface SeenDump {
  readonly name: string;
  readonly text: string;
  readonly writtenMs: number;
}

/** What the latest names showed at one moment, by name. One that led nowhere is left out. */
export type LatestSet = ReadonlyMap<string, string>;

export const MANIFEST = 'catalogue-latest.json';
export const DCAT = 'catalogue-dcat.ttl';

const DUMP = /^catalogue-(\d{17}|latest)\.(ttl|csv|xml)$/;
/** The latest names lead through this link, and change when it does. */
export const LATEST_LINK = '.catalogue-latest';
export const LATEST = ['ttl', 'csv', 'xml'].map((extension) => `catalogue-latest.${extension}`);

/** Reads each dump as soon as it has a public name, as an eager harvester would. It may be gone a moment later. */
export class PublishedDumps {
  readonly latestSets: LatestSet[] = [];
  readonly #folder: string;
  readonly #watcher: FSWatcher;
  readonly #seen = new Map<string, SeenDump>();

  constructor(folder: string) {
    this.#folder = folder;
    this.#watcher = watch(folder, (_, name) => {
      for (const changed of name === LATEST_LINK ? LATEST : [name ?? '']) this.#read(changed);
    });
  }

  all(): SeenDump[] {
    for (const name of readdirSync(this.#folder)) this.#read(name);
    return [...this.#seen.values()];
  }

  /** A live exporter may publish between two reads. The manifest has then changed, and the names are read again. */
  lookAtLatest(): LatestSet {
    const set = new Map<string, string>();
    for (const name of [MANIFEST, DCAT, ...LATEST]) {
      const text = this.#open(name)?.text;
      if (text !== undefined) set.set(name, text);
    }
    if (set.get(MANIFEST) !== this.#open(MANIFEST)?.text) return this.lookAtLatest();
    this.latestSets.push(set);
    return set;
  }

  close(): void {
    this.#watcher.close();
  }

  #read(name: string): void {
    const dump = DUMP.test(name) && this.#open(name);
    if (dump) this.#seen.set(name + dump.text, dump);
  }

  #open(name: string): SeenDump | undefined {
    try {
      const file = openSync(join(this.#folder, name), 'r');
      const dump = { name, text: readFileSync(file, 'utf8'), writtenMs: fstatSync(file).mtimeMs };
      closeSync(file);
      return dump;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      return undefined;
    }
  }
}
