import { text } from 'node:stream/consumers';
import {
  DAYS_PREFIX,
  type DayEntry,
  dayViewKey,
  INDEX_KEY,
  linkTo,
  openView,
  sourceOf,
  sourceView,
  viewKey,
} from '@accession/query-api';
import type { Storage } from '@accession/storage';
import { type Day, isDay } from '../days.ts';
import { readPublishedHead } from '../heads.ts';
import { type ListHead, readList } from '../stored-list.ts';

export interface DayCounts {
  readonly total: number;
  readonly partial: boolean;
  readonly sources: ReadonlyMap<string, number>;
}

/** `index.json`: the API's days, and the sources of each. It is written after the days, and can be counted again from them. */
export class DayIndex {
  readonly #query: Storage;
  readonly #days = new Map<Day, DayCounts>();
  /** `undefined` if the bucket has no readable index. */
  #stored: string | undefined;

  static async read(query: Storage): Promise<DayIndex> {
    const index = new DayIndex(query);
    if (await query.readStart(INDEX_KEY, 1)) index.#parse(await text(query.read(INDEX_KEY)));
    return index;
  }

  private constructor(query: Storage) {
    this.#query = query;
  }

  /** In order. */
  get days(): Day[] {
    return [...this.#days.keys()].sort();
  }

  get(day: Day): DayCounts | undefined {
    return this.#days.get(day);
  }

  set(day: Day, counts: DayCounts): void {
    this.#days.set(day, counts);
  }

  delete(day: Day): void {
    this.#days.delete(day);
  }

  /** Counts a day again if its entry is missing or behind, as after a crash just before the index was written. */
  async recount(day: Day, { key, total, partial }: ListHead): Promise<void> {
    const entry = this.#days.get(day);
    if (entry?.partial === partial && entry.total === (total ?? entry.total)) return;
    const counts = { total: 0, partial, sources: new Map<string, number>() };
    const view = await openView(this.#query, dayViewKey(day));
    if (!view) return;
    await readList(view.read(0, view.bytes), `${this.#query.location}/${key}`, 'events', (event) => {
      counts.total++;
      countSource(counts.sources, sourceOf(event));
    }).finally(() => view.close());
    this.#days.set(day, counts);
  }

  /** Where there is no index yet, takes in the days that the bucket already holds. */
  async discover(): Promise<void> {
    if (this.#stored !== undefined) return;
    for (const day of (await this.#query.folders(DAYS_PREFIX)).filter(isDay)) {
      const head = await readPublishedHead(this.#query, day);
      if (head) await this.recount(day, head);
    }
  }

  /** Writes it, unless that would change nothing. */
  async save(urlBase: string): Promise<void> {
    const entries = [...this.#days].sort(byName).map(([day, counts]) => JSON.stringify(entryOf(day, counts, urlBase)));
    const index = `{"message-type":"day-list","total-days":${entries.length},"days":[\n${entries.join(',\n')}\n]}\n`;
    if (index === this.#stored || (this.#stored === undefined && entries.length === 0)) return;
    await this.#query.write(INDEX_KEY, index);
    this.#stored = index;
  }

  #parse(stored: string): void {
    try {
      for (const entry of JSON.parse(stored).days as DayEntry[]) {
        const sources = new Map(entry.sources.map((source) => [source.source_id, source['total-events']]));
        this.#days.set(entry.day, { total: entry['total-events'], partial: entry.partial === true, sources });
      }
      this.#stored = stored;
    } catch {
      // It holds nothing that the days do not, so a damaged one is made again like a missing one.
      this.#days.clear();
    }
  }
}

export function countSource(sources: Map<string, number>, source: string | undefined): void {
  if (source !== undefined) sources.set(source, (sources.get(source) ?? 0) + 1);
}

function entryOf(day: Day, { total, partial, sources }: DayCounts, urlBase: string): DayEntry & { url: string } {
  return {
    day,
    'total-events': total,
    ...(partial && { partial }),
    url: linkTo(urlBase, dayViewKey(day)),
    sources: [...sources].sort(byName).map(([source, events]) => ({
      source_id: source,
      'total-events': events,
      url: linkTo(urlBase, viewKey(day, sourceView(source))),
    })),
  };
}

function byName([a]: [string, unknown], [b]: [string, unknown]): number {
  return a < b ? -1 : 1;
}
