import { closeSync, type FSWatcher, fstatSync, openSync, readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';

export interface SeenDump {
  readonly name: string;
  readonly text: string;
  readonly writtenMs: number;
}

const DUMP = /^catalogue-(\d{17}|latest)\.(ttl|csv|xml)$/;
/** The latest names lead through this link, and change when it does. */
export const LATEST_LINK = '.catalogue-latest';
const LATEST = ['ttl', 'csv', 'xml'].map((extension) => `catalogue-latest.${extension}`);

/** Reads each dump as soon as it has a public name, as an eager harvester would. It may be gone a moment later. */
export class PublishedDumps {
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

  close(): void {
    this.#watcher.close();
  }

  #read(name: string): void {
    if (!DUMP.test(name)) return;
    try {
      const file = openSync(join(this.#folder, name), 'r');
      const dump = { name, text: readFileSync(file, 'utf8'), writtenMs: fstatSync(file).mtimeMs };
      closeSync(file);
      this.#seen.set(name + dump.text, dump);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
  }
}
