import type { Answer } from './answer.ts';

/**
 * Many providers page by offset. If a record leaves its place during a harvest, all later ones move up, and one of them is
 * passed over. The only sign is that fewer different records came than the provider had announced.
 */
export class Tally {
  /** The greatest size that the provider has given for the list. */
  announced = 0;
  readonly #idHashes: number[] = [];
  #began: string | undefined;
  #hasChanged = false;

  note({ idHashes, latestDatestamp, listSize = 0, texts }: Answer): void {
    for (const id of idHashes) this.#idHashes.push(id);
    this.announced = Math.max(this.announced, listSize);
    this.#began ??= texts.get('responseDate')?.[0] ?? '';
    // A datestamp may be only a day.
    this.#hasChanged ||= latestDatestamp !== '' && latestDatestamp >= this.#began.slice(0, latestDatestamp.length);
  }

  /** `hasShifted` says that a changed record seems to have come again in the place of another. */
  judge(records: number): { readonly different: number; readonly hasShifted: boolean } {
    const sorted = Float64Array.from(this.#idHashes).sort();
    const repeats = sorted.filter((id, index) => id === sorted[index - 1]).length;
    const different = records - repeats;
    return { different, hasShifted: this.#hasChanged && repeats > 0 && different < this.announced };
  }
}
