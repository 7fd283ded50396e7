import { setImmediate } from 'node:timers/promises';
import { type Database, openScratchDatabase } from '@accession/disk';
import { BETWEEN_ITEMS, DAY_VIEW, type Event, sourceView, type View } from '@accession/query-api';

const MOST_HELD_CHARACTERS = 4 * 1024 * 1024;
const MOST_EVENTS_IN_PIECE = 500;
const PAGE = 200;

// A piece is a run of one view's events, joined as they will be in its file. `last` numbers its last event in the day.
const SCHEMA = `
  CREATE TABLE pieces (view TEXT NOT NULL, events INTEGER NOT NULL, last INTEGER NOT NULL, text TEXT NOT NULL);
  CREATE INDEX pieces_by_view ON pieces (view, last, events)`;

interface Piece {
  readonly events: string[];
  last: number;
}

/** Sorts a day's events into their views, on disk, keeping their order. Add them all, then `finish`, then read. */
export class ViewSorter {
  readonly #database: Database;
  readonly #held = new Map<View, Piece>();
  readonly #sourceViews = new Map<string, View>();
  #heldCharacters = 0;
  #total = 0;

  static async open(scratch: string): Promise<ViewSorter> {
    return new ViewSorter(await openScratchDatabase(scratch, `${SCHEMA}; BEGIN`));
  }

  private constructor(database: Database) {
    this.#database = database;
  }

  add({ text, source, work: ofWork }: Event): void {
    this.#total++;
    const ofSource = source === undefined ? undefined : this.#sourceView(source);
    this.#hold(DAY_VIEW, text);
    if (ofSource) this.#hold(ofSource, text);
    if (ofWork) this.#hold(ofWork, text);
    if (ofWork && ofSource) this.#hold(ofWork + ofSource, text);
    this.#heldCharacters += text.length;
    if (this.#heldCharacters > MOST_HELD_CHARACTERS) this.finish();
  }

  finish(): void {
    for (const [view, piece] of this.#held) this.#spill(view, piece);
    this.#heldCharacters = 0;
  }

  has(view: View): boolean {
    return this.#database.get('SELECT 1 FROM pieces WHERE view = ?', view) !== undefined;
  }

  /** The views of sources and works that hold an event which is not among the day's first `events`. */
  async *viewsPast(events: number): AsyncIterable<[view: View, total: number]> {
    for (let after = DAY_VIEW; ; await setImmediate()) {
      const page = this.#database.all<[View, number]>(
        `SELECT view, sum(events) FROM pieces WHERE view > ? GROUP BY view HAVING max(last) > ? ORDER BY 1 LIMIT ${PAGE}`,
        after,
        events,
      );
      yield* page;
      if (page.length < PAGE) return;
      after = page.at(-1)?.[0] ?? after;
    }
  }

  /** The view's events, `total` in all, with commas between. */
  async *text(view: View, total: number): AsyncIterable<string> {
    const next = 'SELECT events, last, text FROM pieces WHERE view = ? AND last > ? ORDER BY last LIMIT 1';
    for (let [left, after] = [total, 0]; left > 0; ) {
      const piece = this.#database.get<[number, number, string]>(next, view, after);
      if (!piece) throw new Error(`${left} events of the view "${view}" are missing from the scratch database`);
      const [events, last, text] = piece;
      yield after === 0 ? text : BETWEEN_ITEMS + text;
      [left, after] = [left - events, last];
      if (events > MOST_EVENTS_IN_PIECE / 10) await setImmediate();
    }
  }

  close(): void {
    this.#database.close();
  }

  #sourceView(source: string): View {
    const view = this.#sourceViews.get(source) ?? sourceView(source);
    this.#sourceViews.set(source, view);
    return view;
  }

  #hold(view: View, event: string): void {
    let piece = this.#held.get(view);
    if (!piece) {
      piece = { events: [], last: 0 };
      this.#held.set(view, piece);
    }
    piece.last = this.#total;
    if (piece.events.push(event) === MOST_EVENTS_IN_PIECE) this.#spill(view, piece);
  }

  #spill(view: View, { events, last }: Piece): void {
    this.#database.run('INSERT INTO pieces VALUES (?, ?, ?, ?)', view, events.length, last, events.join(BETWEEN_ITEMS));
    this.#held.delete(view);
  }
}
