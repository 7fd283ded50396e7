/*
 * The watcher looks twice a second. It notes each file's size and times, and takes a file once those have stayed the
 * same for long enough. A file that cannot be taken yet holds up the later files of its source. A file that fails stays
 * in the folder, and is tried again only when it changes.
 */
import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { UsageError } from '@accession/config';
import { FolderWatch } from '@accession/disk';
import { pause } from '@accession/service';
import { versionOf } from '../queueing/fingerprint.ts';
import { findDeliveries, statIfThere } from './find.ts';
import { type Intake, reportUnreadable, takeAndReport } from './intake.ts';
import type { Result } from './take.ts';

/** A file as it was last seen, and when it is to be taken if it stays so. */
interface SeenFile {
  readonly state: string;
  readonly dueAt: number;
  /** It met a fault, or another extractor has it. Later deliveries of its source wait for it. */
  readonly holdsUp: boolean;
  readonly waitsBecause?: string | undefined;
}

const POLL_MS = 500;
const RETRY_MS = 10_000;
const WAITING_MS = 2000;
const MOST_RECENTLY_TAKEN = 100;
const GROWTH_CHECK_MS_EACH = 50;

/** Takes each delivery once it has stopped changing, until the signal fires. */
export async function watch(intake: Intake, unchangedSeconds: number): Promise<void> {
  intake.log.info({ folders: intake.paths }, 'watching');
  const folders = new FolderWatch();
  const watcher = new Watcher(intake, folders, unchangedSeconds * 1000);
  try {
    for (; !intake.signal.aborted; await pause(POLL_MS, intake.signal)) await watcher.look();
  } finally {
    folders.close();
  }
}

class Watcher {
  readonly #intake: Intake;
  readonly #folders: FolderWatch;
  readonly #unchangedMs: number;
  readonly #unreadable = new Set<string>();
  #seenFiles = new Map<string, SeenFile>();
  #recentlyTaken: Extract<Result, { kind: 'done' }>[] = [];
  #checkGrowthAt = 0;

  constructor(intake: Intake, folders: FolderWatch, unchangedMs: number) {
    this.#folders = folders;
    this.#intake = intake;
    this.#unchangedMs = unchangedMs;
  }

  async look(): Promise<void> {
    if (performance.now() >= this.#checkGrowthAt) await this.#restoreFilesThatGrew();
    const seenFiles = new Map<string, SeenFile>();
    const heldUp = new Set<string>();
    // One time serves for all, so that of two files that came together the later cannot be due alone.
    const now = performance.now();
    for (const path of this.#folders.isDue() ? await this.#find() : this.#seenFiles.keys()) {
      if (this.#intake.signal.aborted) return;
      const stats = await statIfThere(path).catch(() => undefined);
      // With the inode's time, a file that has been made readable counts as changed too.
      const state = stats ? `${versionOf(stats)} ${stats.ctimeMs}` : 'unknown';
      const last = this.#seenFiles.get(path);
      const source = this.#intake.sourceOf?.(path) ?? path;
      let seen =
        last?.state === state
          ? last
          : { state, dueAt: performance.now() + this.#unchangedMs, holdsUp: last?.holdsUp ?? false };
      if (seen.dueAt <= now && !heldUp.has(source)) seen = { state, ...(await this.#take(path, seen)) };
      if (seen.holdsUp) heldUp.add(source);
      seenFiles.set(path, seen);
    }
    this.#seenFiles = seenFiles;
  }

  /** Gives the time of the next try, should the file stay as it is. */
  async #take(path: string, { waitsBecause }: SeenFile): Promise<Omit<SeenFile, 'state'>> {
    try {
      const result = await takeAndReport(this.#intake, path, waitsBecause);
      if (result.kind === 'waiting')
        return { dueAt: performance.now() + WAITING_MS, holdsUp: true, waitsBecause: result.reason };
      if (result.kind === 'done') this.#recentlyTaken = [...this.#recentlyTaken, result].slice(-MOST_RECENTLY_TAKEN);
      return { dueAt: result.kind === 'failed' ? Number.POSITIVE_INFINITY : 0, holdsUp: result.kind === 'busy' };
    } catch (error) {
      if (error instanceof UsageError) throw error;
      if (!this.#intake.signal.aborted) this.#intake.log.error({ delivery: path, err: error }, 'will be tried again');
      return { dueAt: performance.now() + RETRY_MS, holdsUp: true };
    }
  }

  /**
   * An upload that stalled and then went on is still writing to the file that we renamed. That file gets its old name
   * back.
   */
  async #restoreFilesThatGrew(): Promise<void> {
    this.#checkGrowthAt = performance.now() + this.#recentlyTaken.length * GROWTH_CHECK_MS_EACH;
    for (const done of this.#recentlyTaken) {
      const stats = await statIfThere(done.renamedTo).catch(() => undefined);
      if (!stats || stats.size <= done.size || existsSync(done.path)) continue;
      this.#intake.log.warn({ delivery: done.path }, 'it grew after it was taken, and will be taken again');
      await rename(done.renamedTo, done.path);
      this.#recentlyTaken = this.#recentlyTaken.filter((other) => other !== done);
    }
  }

  #find(): Promise<string[]> {
    const onUnreadable = (error: Error): void => {
      if (!this.#unreadable.has(error.message)) reportUnreadable(this.#intake, error);
      this.#unreadable.add(error.message);
    };
    return findDeliveries(this.#intake.paths, {
      ...this.#intake,
      onUnreadable,
      onFolder: (path) => this.#folders.note(path),
    });
  }
}
