import type { StoredFile } from '@accession/storage';
import { addDays, type Day } from '../days.ts';
import { DAY_VIEW, dayViewKey, INDEX_KEY, isWorkView, linkTo, type View, viewKey } from '../keys.ts';
import type { FindNeighbours } from './neighbours.ts';
import type { Recipe } from './recipe.ts';

export interface ViewContents {
  readonly view: View;
  readonly total: number;
  /** With commas between. */
  readonly events: AsyncIterable<string> | Iterable<string>;
  /** Marks the view as partial. */
  readonly digest?: string | undefined;
}

/** A recipe, with the days that its views may link to. */
export interface LinkedRecipe extends Recipe {
  readonly neighbours: FindNeighbours;
}

export const LINKS_START = '"index":';

export function partialMark(digest: string): string {
  return `"partial":true,"digest":"${digest}",`;
}

/** How the first line of a walkable view ends. Links stand there so that a short read tells whether they are right. */
export function linksAndListStart({ urlBase, neighbours }: LinkedRecipe, day: Day, view: View): string {
  const link = (to: Day | undefined): string | null => (to ? linkTo(urlBase, viewKey(to, view)) : null);
  const near = isWorkView(view) ? undefined : neighbours(day, view);
  const links = {
    index: linkTo(urlBase, INDEX_KEY),
    ...(view !== DAY_VIEW && { day: linkTo(urlBase, dayViewKey(day)) }),
    ...(near && { previous: link(near.previous), next: link(near.next) }),
  };
  return `${JSON.stringify(links).slice(1, -1)},"events":[\n`;
}

/** Makes the files of one day's views. */
export function viewFilesOf(day: Day, recipe: LinkedRecipe): (contents: ViewContents) => StoredFile {
  const [previous, next] = [addDays(day, -1), addDays(day, 1)];

  async function* eventList({ view, total, events, digest }: ViewContents): AsyncIterable<string> {
    const link = (to: Day): string => JSON.stringify(linkTo(recipe.urlBase, viewKey(to, view)));
    const partial = digest === undefined ? '' : partialMark(digest);
    const listStart = recipe.isWalkable ? linksAndListStart(recipe, day, view) : '"events":[\n';
    yield `{"message-type":"event-list","total-events":${total},${partial}${listStart}`;
    yield* events;
    yield recipe.isWalkable ? '\n]}\n' : `\n],"previous":${link(previous)},"next":${link(next)}}\n`;
  }

  return (contents) => ({ key: viewKey(day, contents.view), content: eventList(contents) });
}
