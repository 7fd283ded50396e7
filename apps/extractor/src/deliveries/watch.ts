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
interface Sighting {
  readonly state: string;
  readonly dueAt: number;
  /** It met a fault, or another extractor has it. Later deliveries of its source wait for it. */
  readonly holdsUp: boolean;
  readonly waitsBecause?: string | undefined;
}

const POLL_MS = 500;
const RETRY_MS = 10_000;
const WAITING_MS = 2000;
const MOST_FOLLOWED = 100;
const FOLLOW_MS_EACH = 50;

/** Takes each delivery once it has stopped changing, until the signal fires. */
export async function watch(intake: Intake, settleSeconds: number): Promise<void> {
  intake.log.info({ folders: intake.paths }, 'watching');
  const folders = new FolderWatch();
  const watcher = new Watcher(intake, folders, settleSeconds * 1000);
  try {
    for (; !intake.signal.aborted; await pause(POLL_MS, intake.signal)) await watcher.look();
  } finally {
    folders.close();
  }
}

class Watcher {
  readonly #intake: Intake;
  readonly #folders: FolderWatch;
  readonly #settleMs: number;
  readonly #unreadable = new Set<string>();
  #sightings = new Map<string, Sighting>();
  #followed: Extract<Result, { kind: 'done' }>[] = [];
  #followAt = 0;

  constructor(intake: Intake, folders: FolderWatch, settleMs: number) {
    this.#folders = folders;
    this.#intake = intake;
    this.#settleMs = settleMs;
  }

  async look(): Promise<void> {
    if (performance.now() >= this.#followAt) await this.#takeBackGrown();
    const sightings = new Map<string, Sighting>();
    const heldUp = new Set<string>();
    // One time for all, so that of two files that came together the later cannot be due alone.
    const now = performance.now();
    for (const path of this.#folders.isDue() ? await this.#find() : this.#sightings.keys()) {
      if (this.#intake.signal.aborted) return;
      const stats = await statIfThere(path).catch(() => undefined);
      // With the inode's time, a file that has been made readable counts as changed too.
      const state = stats ? `${versionOf(stats)} ${stats.ctimeMs}` : 'unknown';
      const last = this.#sightings.get(path);
      const source = this.#intake.sourceOf?.(path) ?? path;
      let sighting =
        last?.state === state
          ? last
          : { state, dueAt: performance.now() + this.#settleMs, holdsUp: last?.holdsUp ?? false };
      if (sighting.dueAt <= now && !heldUp.has(source)) sighting = { state, ...(await this.#take(path, sighting)) };
      if (sighting.holdsUp) heldUp.add(source);
      sightings.set(path, sighting);
    }
    this.#sightings = sightings;
  }

  /** Gives the time of the next try, should the file stay as it is. */
  async #take(path: string, { waitsBecause }: Sighting): Promise<Omit<Sighting, 'state'>> {
    try {
      const result = await takeAndReport(this.#intake, path, waitsBecause);
      if (result.kind === 'waiting')
        return { dueAt: performance.now() + WAITING_MS, holdsUp: true, waitsBecause: result.reason };
      if (result.kind === 'done') this.#followed = [...this.#followed, result].slice(-MOST_FOLLOWED);
      return { dueAt: result.kind === 'failed' ? Number.POSITIVE_INFINITY : 0, holdsUp: result.kind === 'busy' };
    } catch (error) {
      if (error instanceof UsageError) throw error;
      if (!this.#intake.signal.aborted) this.#intake.log.error({ delivery: path, err: error }, 'will be tried again');
      return { dueAt: performance.now() + RETRY_MS, holdsUp: true };
    }
  }

  /** An upload that stalled and then went on is still writing to the file that we renamed. */
  async #takeBackGrown(): Promise<void> {
    this.#followAt = performance.now() + this.#followed.length * FOLLOW_MS_EACH;
    for (const done of this.#followed) {
      const stats = await statIfThere(done.renamedTo).catch(() => undefined);
      if (!stats || stats.size <= done.size || existsSync(done.path)) continue;
      this.#intake.log.warn({ delivery: done.path }, 'it grew after it was taken, and will be taken again');
      await rename(done.renamedTo, done.path);
      this.#followed = this.#followed.filter((other) => other !== done);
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
