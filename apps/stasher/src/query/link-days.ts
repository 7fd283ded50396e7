import { DAY_VIEW, LINKS_START, linksAndListStart, packKey, viewKey } from '@accession/query-api';
import type { Storage, StoredFile } from '@accession/storage';
import type { Day } from '../days.ts';
import type { Stash } from '../stash.ts';
import type { DayIndex } from './day-index.ts';
import type { DayScopes } from './day-scopes.ts';
import { chainedViews, neighboursIn } from './neighbours.ts';
import { digestOf, type Recipe } from './recipe.ts';

const FIRST_LINE_BYTES = 16 * 1024;

/** Corrects `previous` and `next` in the views of these days, where their neighbours in the index have changed. */
export async function linkDays(
  stash: Stash,
  recipe: Recipe,
  { index, scopes }: { index: DayIndex; scopes: DayScopes },
  days: readonly Day[],
): Promise<void> {
  const neighbours = neighboursIn(index);
  const due = days
    .map((day) => {
      const views = chainedViews(index, day);
      return { day, views, digest: digestOf(views.map((view) => [view, neighbours(day, view)])) };
    })
    .filter(({ day, digest }) => scopes.linksOf(day) !== digest);
  if (due.length === 0) return;

  async function* corrected(): AsyncIterable<StoredFile> {
    for (const { day, views } of due) {
      for (const view of views) {
        stash.signal.throwIfAborted();
        const links = linksAndListStart(recipe.urlBase, day, view, neighbours(day, view));
        // A pack begins like the day's own view. The views of its sources get their links when they are served.
        const keys = [viewKey(day, view), ...(recipe.isPacked && view === DAY_VIEW ? [packKey(day)] : [])];
        for (const key of keys) {
          const file = await withLinks(stash.query, key, links);
          if (file) yield file;
        }
      }
    }
  }

  for (const { day } of due) scopes.setLinks(day, undefined);
  await stash.checkLease();
  await scopes.save();
  await stash.query.writeAll(corrected());
  for (const { day, digest } of due) scopes.setLinks(day, digest);
}

/** Gives nothing if the view has those links already, or is not there. */
async function withLinks(query: Storage, key: string, links: string): Promise<StoredFile | undefined> {
  const start = (await query.readStart(key, FIRST_LINE_BYTES)) ?? Buffer.alloc(0);
  const firstLine = start.subarray(0, start.indexOf('\n') + 1);
  const at = firstLine.indexOf(LINKS_START);
  if (at < 0 || firstLine.toString('utf8', at) === links) return undefined;

  async function* content(): AsyncIterable<string | Uint8Array> {
    yield firstLine.toString('utf8', 0, at) + links;
    let skipped = 0;
    for await (const piece of query.read(key)) {
      yield piece.subarray(Math.max(firstLine.length - skipped, 0));
      skipped += piece.length;
    }
  }
  return { key, content: content() };
}
