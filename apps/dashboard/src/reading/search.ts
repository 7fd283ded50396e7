import type { Listed, Search } from '@accession/search';
import { withDeadline } from '@accession/service';

/** One page of a list that comes from the search index. */
export interface ResultPage<Item> {
  readonly items: readonly Item[];
  readonly count: number;
  readonly page: number;
  readonly hasMore: boolean;
  /** How many of the latest changes the list does not reflect. */
  readonly behind: number;
}

export const MOST_RESULTS = 1000;
const ITEMS_A_PAGE = 25;
/** The index cannot read more changes than this within `PATIENCE_MS`, so there is no point in waiting. */
const MOST_CHANGES_TO_WAIT_FOR = 5000;
const PATIENCE_MS = 2000;

/** Waits a moment for the index, and gives the number of changes that it still lacks. */
export async function waitBrieflyForIndex(search: Search): Promise<number> {
  const behind = await search.behind();
  if (behind === 0) return 0;
  const catchingUp = search.catchUp().then(
    () => 0,
    () => behind,
  );
  return behind > MOST_CHANGES_TO_WAIT_FOR
    ? behind
    : withDeadline(catchingUp, PATIENCE_MS, 'the index').catch(() => behind);
}

export async function searchRecords(search: Search, text: string, page = 1): Promise<ResultPage<Listed>> {
  const behind = await waitBrieflyForIndex(search);
  const { count, list } = await search.find(text, MOST_RESULTS + 1);
  const [start, end] = [(page - 1) * ITEMS_A_PAGE, Math.min(page * ITEMS_A_PAGE, MOST_RESULTS)];
  return { items: [...list(start, end)], count, page, hasMore: end < Math.min(count, MOST_RESULTS), behind };
}

export async function listDuplicates(search: Search, page = 1): Promise<ResultPage<readonly Listed[]>> {
  const behind = await waitBrieflyForIndex(search);
  const { count, list } = await search.duplicates();
  const end = page * ITEMS_A_PAGE;
  return { items: [...list(end - ITEMS_A_PAGE, end)], count, page, hasMore: end < count, behind };
}
