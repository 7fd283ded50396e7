import { isWorkView, linksAndListStart, linkTo, VIEW_END, type View, viewKey, viewStart } from '@accession/query-api';
import type { StoredFile } from '@accession/storage';
import { addDays, type Day } from '../days.ts';
import type { FindNeighbours } from './neighbours.ts';
import type { Recipe } from './recipe.ts';

interface ViewHead {
  readonly view: View;
  readonly total: number;
  /** Marks the view as partial. */
  readonly digest?: string | undefined;
}

export interface ViewContents extends ViewHead {
  /** The events, with commas between. */
  readonly events: AsyncIterable<string> | Iterable<string>;
}

/** A recipe, with the days that its views may link to. */
export interface LinkedRecipe extends Recipe {
  readonly neighbours: FindNeighbours;
}

export function firstLineOf(recipe: LinkedRecipe, day: Day, { view, total, digest }: ViewHead): string {
  if (!recipe.isWalkable) return `${viewStart(total, digest)}"events":[\n`;
  const neighbours = isWorkView(view) ? undefined : recipe.neighbours(day, view);
  return viewStart(total, digest) + linksAndListStart(recipe.urlBase, day, view, neighbours);
}

/** Makes the plain files of one day's views. */
export function viewFilesOf(day: Day, recipe: LinkedRecipe): (contents: ViewContents) => StoredFile {
  const [previous, next] = [addDays(day, -1), addDays(day, 1)];

  async function* eventList(contents: ViewContents): AsyncIterable<string> {
    const link = (to: Day): string => JSON.stringify(linkTo(recipe.urlBase, viewKey(to, contents.view)));
    yield firstLineOf(recipe, day, contents);
    yield* contents.events;
    yield recipe.isWalkable ? VIEW_END : `\n],"previous":${link(previous)},"next":${link(next)}}\n`;
  }

  return (contents) => ({ key: viewKey(day, contents.view), content: eventList(contents) });
}
