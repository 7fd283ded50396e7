// One run over the API takes these steps, and the next run makes good whichever of them a crash cuts short:
//
// 1. Find the days that are due: those with no valid marker, and those that were made by another recipe.
// 2. Widen their scopes in `scopes.json`, so that no file is served too widely while old and new ones are mixed.
// 3. Write each day, and then `index.json`.
// 4. Correct the links between the days.
// 5. State the new scopes and recipes in `scopes.json`.
//
// An API of Lagotto's deposits that never had a `publish.yaml` has no `scopes.json`, and takes only steps 1 and 3.

import { DAY_VIEW, outdatedKey, packKey } from '@accession/query-api';
import type { Day } from '../days.ts';
import type { DayHeads } from '../heads.ts';
import type { Stash } from '../stash.ts';
import type { DayIndex } from './day-index.ts';
import type { DayScopes } from './day-scopes.ts';
import { linkDays } from './link-days.ts';
import { makeFinal } from './make-final.ts';
import { neighboursIn } from './neighbours.ts';
import { findOutdatedDays } from './outdated-days.ts';
import { publishDay, removeViews } from './publish-day.ts';
import type { Recipe } from './recipe.ts';
import { type LinkedRecipe, viewFilesOf } from './view-file.ts';

export interface PublishedDay {
  readonly day: Day;
  /** All of the day's events, and not only the new ones. */
  readonly events: number;
  /** How many files were written. */
  readonly files: number;
  readonly partial: boolean;
}

/** Builds the API of each archived day that lacks it or has it by another recipe, and brings the index up to date. */
export async function publishDays(
  stash: Stash,
  recipe: Recipe,
  index: DayIndex,
  days: readonly DayHeads[],
): Promise<PublishedDay[]> {
  await index.discover();
  for (const { day, published } of days) if (published) await index.recount(day, published);
  // Changing a day's deposits makes its marker outdated, so any other marker stands for the deposits that are there.
  const due = days.filter(
    ({ archived, published }) => archived && (!published || published.partial > archived.partial),
  );
  const withdrawn = days.filter(({ published }) => !published);
  const { scopes } = recipe;
  return scopes
    ? writeWithinScope(stash, recipe, { index, scopes }, { due, withdrawn })
    : writeDays(stash, recipe, index, { due, withdrawn });
}

interface Work {
  readonly due: readonly DayHeads[];
  /** The days whose marker is gone or outdated. */
  readonly withdrawn: readonly DayHeads[];
}

async function writeWithinScope(
  stash: Stash,
  recipe: Recipe,
  { index, scopes }: { index: DayIndex; scopes: DayScopes },
  work: Work,
): Promise<PublishedDay[]> {
  const { held, outdated } = await findOutdatedDays(stash, recipe, { index, scopes });
  const due = new Map<Day, DayHeads>();
  for (const heads of [...outdated, ...work.due]) {
    const { day, archived } = heads;
    // The marker of a day by another recipe says nothing about which views can stay.
    due.set(day, scopes.recipeOf(day) === recipe.digest ? heads : { day, archived, published: undefined });
  }
  if (held.size + due.size === 0) return [];

  for (const day of due.keys()) scopes.beginDay(day, recipe, held.has(day));
  scopes.beginIndex([recipe.scope, ...index.days.map((day) => scopes.scopeOf(day))]);
  await stash.checkLease();
  await scopes.save();

  const done = await writeDays(stash, recipe, index, { ...work, due: [...due.values()] });
  const current = index.days.filter((day) => due.has(day) || scopes.recipeOf(day) === recipe.digest);
  // A change of `hide` that leaves the DOIs alone changes no file, so the days that were not due get the scope too.
  for (const day of current) scopes.endDay(day, recipe);
  scopes.endIndex(recipe.scope);
  if (recipe.isWalkable) await linkDays(stash, recipe, { index, scopes }, current);
  await stash.checkLease();
  await scopes.save();
  return done;
}

async function writeDays(
  stash: Stash,
  plain: Recipe,
  index: DayIndex,
  { due, withdrawn }: Work,
): Promise<PublishedDay[]> {
  const recipe = {
    ...plain,
    neighbours: neighboursIn(
      index,
      due.map(({ day }) => day),
    ),
  };
  // If the run dies while it makes a final day again, the index must not go on calling that day final.
  const untrue = withdrawn.filter(({ day }) => index.get(day)?.partial === false);
  for (const { day, isOutdated } of untrue) {
    const counts = index.get(day);
    if (counts && isOutdated) index.set(day, { ...counts, partial: true });
    else index.delete(day);
  }
  if (untrue.length > 0) await index.save(recipe.urlBase);

  const done = await publishEmptyDays(stash, recipe, index, due.filter(isEmpty));
  for (const heads of due.filter((heads) => !isEmpty(heads))) {
    stash.signal.throwIfAborted();
    const known = index.get(heads.day);
    const { files, ...counts } =
      known && (await makeFinal(stash, recipe, heads))
        ? { ...known, partial: false, files: 1 }
        : await publishDay(stash, recipe, heads);
    index.set(heads.day, counts);
    done.push({ day: heads.day, events: counts.total, files, partial: counts.partial });
  }
  await stash.checkLease();
  await index.save(recipe.urlBase);
  return done.sort((a, b) => a.day.localeCompare(b.day));
}

function isEmpty({ archived }: DayHeads): boolean {
  return archived?.total === 0 && !archived.partial;
}

// After a long pause there are hundreds of these, so they are written together. They are too small to need a pack.
async function publishEmptyDays(
  stash: Stash,
  recipe: LinkedRecipe,
  index: DayIndex,
  days: readonly DayHeads[],
): Promise<PublishedDay[]> {
  if (days.length === 0) return [];
  for (const { day } of days) await removeViews(stash, day, (view) => view !== DAY_VIEW);
  await stash.checkLease();
  await stash.query.writeAll(days.map(({ day }) => viewFilesOf(day, recipe)({ view: DAY_VIEW, total: 0, events: [] })));
  await stash.query.remove(days.map(({ day }) => packKey(day)));
  await stash.query.remove(days.map(({ day }) => outdatedKey(day)));
  for (const { day } of days) index.set(day, { total: 0, partial: false, sources: new Map() });
  return days.map(({ day }) => ({ day, events: 0, files: 1, partial: false }));
}
