/*
 * Tells when a set of folders is worth listing again, since listing a thousand of them twice a second keeps a core busy.
 * `isDue` says yes for any of three reasons:
 * - The system has sent a change event. These come at once, but not across network shares or most container mounts.
 * - A folder's times have changed. Each call compares some of the folders, in turn.
 * - Enough time has passed, because a folder's times may be coarse or wrong.
 */
import { type FSWatcher, statSync, watch } from 'node:fs';

interface Watched {
  readonly path: string;
  readonly stamp: string;
  readonly watcher: FSWatcher | undefined;
  /** Until then the folder may change again and keep this stamp. `undefined` once it has been listed after that time. */
  sureAt: number | undefined;
}

/** Up to this many folders are simply listed each time. */
const FEW = 20;
/** With a thousand folders, that is five minutes. */
const REST_MS_PER_FOLDER = 300;
/** A second change within this time may leave a file's times as they are. */
const COARSEST_TIME_MS = 2500;

export class FolderWatch {
  readonly #folders = new Map<string, Watched>();
  readonly #unlisted = new Set<string>();
  readonly #comparedAtOnce: number;
  #toCompare: Watched[] = [];
  #hasChanged = false;
  #lookedAt = 0;
  /** Set where a look must follow soon after the last. */
  #dueAt = Number.POSITIVE_INFINITY;

  constructor({ comparedAtOnce = 200 }: { readonly comparedAtOnce?: number } = {}) {
    this.#comparedAtOnce = comparedAtOnce;
  }

  /** Whether the folders should be listed now. If so, the caller notes each one just before it lists it. */
  isDue(): boolean {
    for (const path of this.#unlisted) this.#forget(path);
    const hasChanged = this.#hasChanged || (this.#folders.size > FEW && this.#findsChange());
    const now = performance.now();
    const restsUntil = Math.min(this.#dueAt, this.#lookedAt + this.#folders.size * REST_MS_PER_FOLDER);
    if (!hasChanged && this.#folders.size > FEW && now < restsUntil) return false;
    this.#lookedAt = now;
    this.#dueAt = hasChanged ? now + COARSEST_TIME_MS : Number.POSITIVE_INFINITY;
    this.#hasChanged = false;
    for (const path of this.#folders.keys()) this.#unlisted.add(path);
    return true;
  }

  /** Gives whether the folder may have changed since it was last noted. */
  note(path: string): boolean {
    const stamp = stampOf(path);
    this.#unlisted.delete(path);
    const [known, now] = [this.#folders.get(path), performance.now()];
    if (known?.stamp === stamp) {
      if (known.sureAt === undefined) return false;
      if (known.sureAt <= now) known.sureAt = undefined;
      else this.#dueAt = Math.min(this.#dueAt, now + COARSEST_TIME_MS);
      return true;
    }
    // It may be another folder of the same name.
    this.#forget(path);
    this.#folders.set(path, { path, stamp, watcher: this.#listenTo(path), sureAt: now + COARSEST_TIME_MS });
    this.#dueAt = Math.min(this.#dueAt, now + COARSEST_TIME_MS);
    return true;
  }

  close(): void {
    for (const path of this.#folders.keys()) this.#forget(path);
  }

  #findsChange(): boolean {
    if (this.#toCompare.length === 0) this.#toCompare = [...this.#folders.values()];
    return this.#toCompare
      .splice(-this.#comparedAtOnce)
      .some((folder) => this.#folders.get(folder.path) === folder && stampOf(folder.path) !== folder.stamp);
  }

  #listenTo(path: string): FSWatcher | undefined {
    const onEvent = (event: unknown): void => {
      // Each write to a file is a "change", and leaves the list of files as it is.
      this.#hasChanged ||= event !== 'change';
    };
    try {
      return watch(path, { persistent: false }, onEvent).on('error', onEvent);
    } catch {
      // The folder has gone, or the system's watches are used up. Its times still tell.
      return undefined;
    }
  }

  #forget(path: string): void {
    this.#folders.get(path)?.watcher?.close();
    this.#folders.delete(path);
    this.#unlisted.delete(path);
  }
}

/** Differs once the file or folder has changed. It blocks, since that costs a fraction of asking another thread. */
export function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch (error) {
    return String((error as NodeJS.ErrnoException).code);
  }
}
