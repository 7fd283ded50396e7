import { EventEmitter } from 'node:events';
import { type FSWatcher, mkdirSync, watch } from 'node:fs';
import type { Dice } from '../dice.ts';

/** For each place that the pipeline writes to, about how many signs of activity one delivery causes there. */
const PIPELINE = { queue: 20, jobs: 40, catalogue: 12, rejects: 3, exports: 16, storage: 6 };
const SIGNS = { ...PIPELINE, follower: 300 };

export type Place = keyof typeof SIGNS;

/** A fault is timed by the pipeline's work and not by the clock, so it falls within that work on any machine. */
export interface Moment {
  readonly place: Place;
  readonly signs: number;
}

export function chooseMoment(dice: Dice, places = Object.keys(PIPELINE) as readonly Place[]): Moment {
  const place = dice.oneOf(places);
  return { place, signs: 1 + dice.below(SIGNS[place]) };
}

export class Activity {
  readonly #signs = new EventEmitter();
  readonly #watchers: FSWatcher[] = [];

  note(place: Place): void {
    this.#signs.emit(place);
  }

  /** Notes each change to a file in the folder whose name begins so. */
  watch(place: Place, folder: string, prefix = ''): void {
    mkdirSync(folder, { recursive: true });
    this.#watchers.push(watch(folder, (_, name) => name?.startsWith(prefix) && this.note(place)));
  }

  /** Resolves with true at the moment, or with false if the other thing happens first. */
  reach({ place, signs }: Moment, other: Promise<unknown>): Promise<boolean> {
    let count = (): void => {};
    const seen = new Promise<boolean>((resolve) => {
      let left = signs;
      count = () => void (--left === 0 && resolve(true));
    });
    this.#signs.on(place, count);
    return Promise.race([seen, other.then(() => false)]).finally(() => this.#signs.off(place, count));
  }

  close(): void {
    for (const watcher of this.#watchers) watcher.close();
  }
}
