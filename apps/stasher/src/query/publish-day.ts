// Builds one day of the API from its archive, as a file for each view or as one pack.
//
// The day's marker is its own view or its pack, and says that the day is done. So plain views are written first and
// the marker last. A plain file is served in preference to the pack, so the old form of a day is removed only once the
// new form is whole.
import { createHash } from 'node:crypto';
import {
  DAY_VIEW,
  dayPrefix,
  type Event,
  outdatedKey,
  PackWriter,
  packKey,
  placeOf,
  sourceOf,
  type View,
} from '@accession/query-api';
import type { StoredFile } from '@accession/storage';
import { readArchived } from '../archive/archive-file.ts';
import type { Day } from '../days.ts';
import type { DayHeads } from '../heads.ts';
import type { Stash } from '../stash.ts';
import { countSource, type DayCounts } from './day-index.ts';
import { eventOf } from './event.ts';
import { firstLineOf, type LinkedRecipe, viewFilesOf } from './view-file.ts';
import { ViewSorter } from './view-sorter.ts';

const REMOVED_AT_ONCE = 1000;

type Written = DayCounts & { readonly files: number };

interface DayOfEvents extends DayCounts {
  /** Stands for these events under this recipe. Only a partial day has one. */
  readonly digest: string | undefined;
  /** How many of the first events the stored views already hold, or `undefined` if that is not known. */
  readonly alreadyHeld: number | undefined;
}

export function publishDay(stash: Stash, recipe: LinkedRecipe, heads: DayHeads): Promise<Written> {
  return recipe.isPacked ? writePack(stash, recipe, heads) : writePlainViews(stash, recipe, heads);
}

async function writePack(stash: Stash, recipe: LinkedRecipe, heads: DayHeads): Promise<Written> {
  const { day } = heads;
  const pack = await PackWriter.open(stash.scratch);
  try {
    const { total, partial, sources, digest } = await readEvents(stash, recipe, heads, (event) => pack.add(event));
    const firstLine = firstLineOf(recipe, day, { view: DAY_VIEW, total, digest });
    await stash.checkLease();
    await stash.query.write(packKey(day), pack.file(firstLine, recipe.urlBase));
    await removeViews(stash, day, () => true);
    await stash.query.remove([outdatedKey(day)]);
    return { total, partial, sources, files: 1 };
  } finally {
    await pack.close();
  }
}

async function writePlainViews(stash: Stash, recipe: LinkedRecipe, heads: DayHeads): Promise<Written> {
  const { day } = heads;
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
    const read = await readEvents(stash, recipe, heads, (event) => sorter.add(event));
    const { total, partial, sources, digest, alreadyHeld } = read;
    sorter.finish();
    if (alreadyHeld === undefined) await removeViews(stash, day, (view) => view !== DAY_VIEW && !sorter.has(view));
    await stash.query.writeAll(viewsPast(alreadyHeld ?? 0));

    const marker = viewFile({ view: DAY_VIEW, total, events: sorter.text(DAY_VIEW, total), digest });
    await stash.checkLease();
    await stash.query.write(marker.key, marker.content);
    await stash.query.remove([packKey(day)]);
    await stash.query.remove([outdatedKey(day)]);
    return { total, partial, sources, files };
  } finally {
    sorter.close();
  }
}

async function readEvents(
  { archive }: Stash,
  recipe: LinkedRecipe,
  { day, archived, withdrawn }: DayHeads,
  take: (event: Event) => void,
): Promise<DayOfEvents> {
  const sources = new Map<string, number>();
  const hash = createHash('sha256');
  const digest = (): string => recipe.textDigest + hash.copy().digest('hex');
  let total = 0;
  let alreadyHeld: number | undefined;
  const wasThere = await readArchived(archive, day, (deposit) => {
    if (!recipe.shows(sourceOf(deposit))) return;
    const event = eventOf(deposit, day, recipe);
    take(event);
    total++;
    countSource(sources, event.source);
    hash.update(event.text);
    // If the day begins with just the events of its last marker, the views that gained none can stay as they are.
    if (total === withdrawn?.total && digest() === withdrawn.digest) alreadyHeld = total;
  });
  if (!wasThere) throw new Error(`${day} was removed from ${archive.location} while the stasher was running`);
  const partial = archived?.partial === true;
  return { total, partial, sources, digest: partial ? digest() : undefined, alreadyHeld };
}

/** Removes the plain files of these views. It leaves every other file alone, since the archive may share the bucket. */
export async function removeViews({ query }: Stash, day: Day, isStale: (view: View) => boolean): Promise<void> {
  const stale: string[] = [];
  for await (const key of query.list(dayPrefix(day))) {
    const place = placeOf(key);
    if (place && isStale(place.view)) stale.push(key);
    if (stale.length === REMOVED_AT_ONCE) await query.remove(stale.splice(0));
  }
  await query.remove(stale);
}
