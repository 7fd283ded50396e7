import { createHash } from 'node:crypto';
import type { StoredFile } from '@accession/storage';
import type { Day } from '../days.ts';
import type { DayHeads } from '../heads.ts';
import { DAY_VIEW, dayPrefix, depositsKey, outdatedKey, type View, viewAt } from '../keys.ts';
import type { Stash } from '../stash.ts';
import { type ListHead, readList } from '../stored-list.ts';
import { countSource, type DayCounts } from './day-index.ts';
import { eventOf, sourceOf } from './event.ts';
import { type LinkedRecipe, viewFilesOf } from './view-file.ts';
import { ViewSorter } from './view-sorter.ts';

const REMOVED_AT_ONCE = 1000;

interface Sorted {
  readonly sources: ReadonlyMap<string, number>;
  /** Stands for these events under this recipe. */
  readonly digest: string;
  /** How many of the first events the bucket's views already hold. `undefined` if that is not known. */
  readonly alreadyHeld: number | undefined;
}

/** Builds a day's views from its archive. The day's own view comes last, since it marks the day as done. */
export async function publishDay(
  stash: Stash,
  recipe: LinkedRecipe,
  { day, archived, withdrawn }: DayHeads,
): Promise<DayCounts & { files: number }> {
  const partial = archived?.partial === true;
  const viewFile = viewFilesOf(day, recipe);
  const sorter = await ViewSorter.open(stash.scratch);
  let files = 1;

  async function* viewsPast(events: number): AsyncIterable<StoredFile> {
    for await (const [view, total] of sorter.viewsPast(events)) {
      stash.signal.throwIfAborted();
      files++;
      yield viewFile({ view, total, events: sorter.text(view, total) });
    }
  }

  try {
    const { sources, digest, alreadyHeld } = await sortEvents(stash, recipe, day, sorter, withdrawn);
    if (alreadyHeld === undefined) await removeViews(stash, day, (view) => view !== DAY_VIEW && !sorter.has(view));
    await stash.query.writeAll(viewsPast(alreadyHeld ?? 0));

    const { total } = sorter;
    const events = sorter.text(DAY_VIEW, total);
    const marker = viewFile({ view: DAY_VIEW, total, events, digest: partial ? digest : undefined });
    await stash.checkTurn();
    await stash.query.write(marker.key, marker.content);
    await stash.query.remove([outdatedKey(day)]);
    return { total, partial, sources, files };
  } finally {
    sorter.close();
  }
}

// If the events begin with just those of the withdrawn marker, the views that gained none can stay as they are.
async function sortEvents(
  stash: Stash,
  recipe: LinkedRecipe,
  day: Day,
  sorter: ViewSorter,
  withdrawn: ListHead | undefined,
): Promise<Sorted> {
  const sources = new Map<string, number>();
  const hash = createHash('sha256');
  const digest = (): string => recipe.digest + hash.copy().digest('hex');
  let alreadyHeld: number | undefined;
  await readList(stash.archive, depositsKey(day), 'deposits', (deposit) => {
    if (!recipe.shows(sourceOf(deposit))) return;
    const event = eventOf(deposit, day, recipe);
    sorter.add(event);
    countSource(sources, event.source);
    hash.update(event.text);
    if (sorter.total === withdrawn?.total && digest() === withdrawn.digest) alreadyHeld = sorter.total;
  });
  sorter.finish();
  return { sources, digest: digest(), alreadyHeld };
}

/** Leaves every other file alone: the archive may share the bucket. */
export async function removeViews({ query }: Stash, day: Day, isStale: (view: View) => boolean): Promise<void> {
  const stale: string[] = [];
  for await (const key of query.list(dayPrefix(day))) {
    const view = viewAt(day, key);
    if (view !== undefined && isStale(view)) stale.push(key);
    if (stale.length === REMOVED_AT_ONCE) await query.remove(stale.splice(0));
  }
  await query.remove(stale);
}
