import { EventEmitter } from 'node:events';
import { type FSWatcher, mkdirSync, watch } from 'node:fs';
import type { Dice } from '../dice.ts';

/** For each place that the pipeline writes to, about how many signs of activity one delivery causes there. */
const SIGNS = { queue: 20, jobs: 40, catalogue: 12, rejects: 3, exports: 16, storage: 6 };

export type Place = keyof typeof SIGNS;

/** A fault is timed by the pipeline's work and not by the clock, so it falls within that work on any machine. */
export interface Moment {
  readonly place: Place;
  readonly signs: number;
}

export function chooseMoment(dice: Dice, places = Object.keys(SIGNS) as readonly Place[]): Moment {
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
    const seen = new Promise<boolean>((resolve) => {
      let left = signs;
      this.#signs.on(place, () => --left === 0 && resolve(true));
    });
    return Promise.race([seen, other.then(() => false)]).finally(() => this.#signs.removeAllListeners(place));
  }

  close(): void {
    for (const watcher of this.#watchers) watcher.close();
  }
}
