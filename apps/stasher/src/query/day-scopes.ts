import { text } from 'node:stream/consumers';
import { covers, EVERYTHING, type Scope } from '@accession/publishing';
import { SCOPES_KEY } from '@accession/query-api';
import type { Storage } from '@accession/storage';
import type { Day } from '../days.ts';

interface Contents {
  days: Record<Day, Scope>;
  index: Scope;
  /** The digest of the recipe that all of a day's files follow. */
  recipes: Record<Day, string>;
  /** The digest of the neighbours that all of a day's views link to. */
  links: Record<Day, string>;
}

/**
 * `scopes.json`: what the files of each day, and the index, may hold. Whoever serves them goes by it, so it must be
 * true at every moment. A run saves it twice. Before it writes, it widens the scopes of the files that it will touch,
 * and drops their digests. When they are all written, it states their scopes and digests anew. So a day that a killed
 * run left half made has a scope that covers both halves, and no digest, and the next run makes it again.
 */
export class DayScopes {
  readonly #query: Storage;
  readonly #contents: Contents;
  #stored: string | undefined;

  static async read(query: Storage): Promise<DayScopes> {
    return new DayScopes(query, (await query.readStart(SCOPES_KEY, 1)) && (await text(query.read(SCOPES_KEY))));
  }

  private constructor(query: Storage, stored: string | undefined) {
    this.#query = query;
    this.#stored = stored;
    this.#contents = { days: {}, index: EVERYTHING, recipes: {}, links: {}, ...parse(stored) };
  }

  get isStored(): boolean {
    return this.#stored !== undefined;
  }

  scopeOf(day: Day): Scope {
    return this.#contents.days[day] ?? EVERYTHING;
  }

  recipeOf(day: Day): string | undefined {
    return this.#contents.recipes[day];
  }

  linksOf(day: Day): string | undefined {
    return this.#contents.links[day];
  }

  /** The day's files are about to be written. If they all follow this recipe already, that stays true. */
  beginDay(day: Day, { scope, digest }: { scope: Scope; digest: string }, hasFiles: boolean): void {
    this.#contents.days[day] = hasFiles ? wider(scope, this.scopeOf(day)) : scope;
    if (this.recipeOf(day) !== digest) delete this.#contents.recipes[day];
    this.setLinks(day, undefined);
  }

  endDay(day: Day, { scope, digest }: { scope: Scope; digest: string }): void {
    this.#contents.days[day] = scope;
    this.#contents.recipes[day] = digest;
  }

  beginIndex(scopes: readonly Scope[]): void {
    this.#contents.index = scopes.reduce(wider, this.#contents.index);
  }

  endIndex(scope: Scope): void {
    this.#contents.index = scope;
  }

  setLinks(day: Day, digest: string | undefined): void {
    if (digest === undefined) delete this.#contents.links[day];
    else this.#contents.links[day] = digest;
  }

  /** Writes it, unless that would change nothing. */
  async save(): Promise<void> {
    const { days, index, recipes, links } = this.#contents;
    const contents = `${JSON.stringify({ days: inOrder(days), index, recipes: inOrder(recipes), links: inOrder(links) })}\n`;
    if (contents === this.#stored) return;
    await this.#query.write(SCOPES_KEY, contents);
    this.#stored = contents;
  }
}

function wider(a: Scope, b: Scope): Scope {
  if (covers(a, b)) return a;
  return covers(b, a) ? b : EVERYTHING;
}

function inOrder<Value>(byDay: Record<Day, Value>): Record<Day, Value> {
  return Object.fromEntries(Object.entries(byDay).sort(([a], [b]) => (a < b ? -1 : 1)));
}

// A damaged file counts as a missing one, so every day is made again.
function parse(stored: string | undefined): Partial<Contents> {
  try {
    const contents: Contents = JSON.parse(stored ?? '');
    const isScope = ({ sources, except, hide }: Scope): boolean =>
      [sources === 'all' ? [] : sources, except, hide].every(Array.isArray);
    const isWhole = [contents.index, ...Object.values(contents.days)].every(isScope);
    return isWhole && contents.recipes && contents.links ? contents : {};
  } catch {
    return {};
  }
}
