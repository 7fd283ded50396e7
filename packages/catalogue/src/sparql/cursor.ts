/*
 * A page asked for by offset moves when rows before it come or go. So each page begins with the last rows of the
 * one before, and those show where the new rows begin.
 */
import type { Row } from './store.ts';

/** Pages overlap by one row in this many. */
const RARITY = 20;
/** Where to look, in pages from where the rows were. */
const SHIFTS = [0, -0.5, 0.5, -1, 1, -1.5, 1.5, -2, 2];

interface Page {
  readonly rows: readonly Row[];
  /** How many of its rows were given before. */
  readonly seen: number;
}

/** The place in a sorted result up to which rows were given. */
export class Cursor {
  position: number;
  /** The last rows given. More are kept than overlap, in case the overlapping ones are deleted. */
  #landmarks: readonly string[] = [];
  #overlap = 0;

  constructor(position: number) {
    this.position = position;
  }

  async next(rowsAt: (offset: number) => Promise<readonly Row[]>, pageRows: number): Promise<Page> {
    for (const shift of SHIFTS) {
      const start = Math.max(0, this.position - this.#overlap + Math.round(shift * pageRows));
      const rows = await rowsAt(start);
      const seen = this.#seenIn(rows);
      if (seen === undefined) continue;
      this.position = start + rows.length;
      if (seen < rows.length) {
        this.#overlap = Math.min(Math.ceil(rows.length / RARITY), rows.length - 1);
        this.#landmarks = rows.slice(-this.#overlap - RARITY).map(keyOf);
      }
      return { rows, seen };
    }
    throw new Error(`the store's answer broke off at row ${this.position}, or changed too much there to be continued`);
  }

  /** How many of these rows were given before, or `undefined` if they do not show that. */
  #seenIn(rows: readonly Row[]): number | undefined {
    const expected = this.#landmarks.slice(this.#landmarks.length - this.#overlap);
    if (expected.every((key, at) => key === keyOf(rows[at]))) return expected.length;
    const places = new Map(this.#landmarks.map((key, at) => [key, at]));
    let [seen, reached] = [0, -1];
    for (const [at, row] of rows.entries()) {
      const place = places.get(keyOf(row));
      if (place === undefined) continue;
      if (place < reached) throw new Error('the store does not keep to the order that it is asked for');
      [seen, reached] = [at + 1, place];
    }
    const mayGoOn = seen === rows.length && reached < this.#landmarks.length - 1;
    return seen === 0 || mayGoOn ? undefined : seen;
  }
}

function keyOf(row: Row | undefined): string {
  return JSON.stringify(row);
}
