import { covers } from '@accession/publishing';
import { DAYS_PREFIX, packKey } from '@accession/query-api';
import { type Day, isDay } from '../days.ts';
import { type DayHeads, readHeads } from '../heads.ts';
import type { Stash } from '../stash.ts';
import type { DayIndex } from './day-index.ts';
import type { DayScopes } from './day-scopes.ts';
import { removeViews } from './publish-day.ts';
import type { Recipe } from './recipe.ts';

export interface Outdated {
  /** Every day that may have files in the API. */
  readonly held: ReadonlySet<Day>;
  /** Those of another recipe, which are to be made again. */
  readonly outdated: readonly DayHeads[];
}

/** Looks at all of the API's days, whichever range was asked for, and clears up after those that cannot be made again. */
export async function findOutdatedDays(
  stash: Stash,
  recipe: Recipe,
  { index, scopes }: { index: DayIndex; scopes: DayScopes },
): Promise<Outdated> {
  const held = new Set([...index.days, ...(await stash.query.folders(DAYS_PREFIX)).filter(isDay)]);
  const others = [...held].filter((day) => scopes.recipeOf(day) !== recipe.digest).sort();
  const outdated: DayHeads[] = [];
  for (const { day, archived, published, isOutdated } of await readHeads(stash, others)) {
    if (archived && (published || isOutdated || index.get(day))) {
      outdated.push({ day, archived, published });
    } else if (!published) {
      await removeViews(stash, day, () => true);
      index.delete(day);
    } else if (covers(recipe.scope, scopes.scopeOf(day))) {
      await index.recount(day, published);
      if (!recipe.isPacked && published.key === packKey(day)) {
        stash.log.warn(`${day} gets no plain files, since the archive lacks it: archive it again`);
      }
    } else {
      // These files may be the only copy of the day, so they stay. The dashboard sees their scope, and keeps them private.
      index.delete(day);
      stash.log.warn(
        `${day} may hold more than is published, and the archive lacks it: archive it again, or remove ${stash.query.location}/${DAYS_PREFIX}${day}`,
      );
    }
  }
  return { held, outdated };
}
