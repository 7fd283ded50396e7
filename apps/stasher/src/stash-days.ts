import { type ArchivedDay, archiveDays } from './archive/archive-days.ts';
import type { DayRange } from './day-range.ts';
import { addDays, type Day, daysBetween } from './days.ts';
import { type DayHeads, readHeads } from './heads.ts';
import type { DayIndex } from './query/day-index.ts';
import { type PublishedDay, publishDays } from './query/publish-days.ts';
import { type Recipe, readRecipe, WrongPublishFile } from './query/recipe.ts';
import type { StashSettings } from './settings.ts';
import type { DepositSource } from './sources/deposit-source.ts';
import type { Stash } from './stash.ts';

/** The index knows the partial days that were published. Those that were only archived are looked for this far back. */
const DAYS_LOOKED_BACK = 7;

export interface Task extends DayRange {
  /** Without a source, nothing is archived. */
  readonly source: DepositSource | undefined;
  readonly publish: boolean;
  readonly fromLedger: boolean;
  /** If given, only these days are taken, and not the whole range. */
  readonly days?: readonly Day[];
}

export interface TaskReport {
  readonly archived: readonly ArchivedDay[];
  readonly published: readonly PublishedDay[];
  readonly failures: readonly string[];
  /** Nothing was published, and one of the failures says why. */
  readonly hasWrongPublishFile?: true;
}

/** Archives or publishes the days of a range, after completing earlier partial ones. */
export async function stashDays(
  stash: Stash,
  settings: StashSettings,
  index: DayIndex,
  task: Task,
): Promise<TaskReport> {
  const { source, from, until } = task;
  const asked = [
    ...(await partialDaysBefore(stash, index, from)),
    ...(await readHeads(stash, task.days ?? daysBetween(from, until))),
  ];
  const reopened = await reopenedDays(stash, source, asked);
  const days = [...new Map([...asked, ...reopened].map((heads) => [heads.day, heads])).values()];
  let recipe: Recipe;
  try {
    recipe = await readRecipe(stash.query, settings, task.fromLedger);
  } catch (error) {
    if (!(error instanceof WrongPublishFile)) throw error;
    return archiveUnpublished(stash, source, days, error);
  }
  const { heads, archived, failures } = source
    ? await archiveDays(stash, source, days)
    : { heads: days, archived: [], failures: lackOfArchive(stash, task, days) };
  const published = task.publish ? await publishDays(stash, recipe, index, heads) : [];
  if (!task.publish) await markPartialInIndex(index, heads, recipe);
  await source?.finish?.();
  return { archived, published, failures };
}

/**
 * Archives while `publish.yaml` is wrong, because Lagotto deletes old deposits. Published days are left out, since
 * archiving one writes `outdated.json` into the API.
 */
async function archiveUnpublished(
  stash: Stash,
  source: Task['source'],
  days: readonly DayHeads[],
  { message }: WrongPublishFile,
): Promise<TaskReport> {
  const unpublished = days.filter(({ published }) => !published);
  const { archived = [], failures = [] } = source ? await archiveDays(stash, source, unpublished) : {};
  return { archived, published: [], failures: [...failures, message], hasWrongPublishFile: true };
}

/** The final days outside the range that have gained deposits. */
async function reopenedDays(stash: Stash, source: Task['source'], asked: readonly DayHeads[]): Promise<DayHeads[]> {
  const others = [...(source?.gained ?? [])].filter((day) => !asked.some((heads) => heads.day === day));
  return (await readHeads(stash, others)).filter(({ archived }) => archived?.partial === false);
}

/** A final day that was archived again is outdated in the API. The index then tells a later run to publish it. */
async function markPartialInIndex(index: DayIndex, heads: readonly DayHeads[], { urlBase }: Recipe): Promise<void> {
  for (const { day, archived, published } of heads) {
    const counts = index.get(day);
    if (!archived || published || counts?.partial !== false) continue;
    index.set(day, { ...counts, partial: true });
    await index.save(urlBase);
  }
}

async function partialDaysBefore(stash: Stash, index: DayIndex, first: Day): Promise<DayHeads[]> {
  const isIndexedPartial = (day: Day): boolean => index.get(day)?.partial === true;
  const start = addDays(first, -DAYS_LOOKED_BACK);
  const older = index.days.filter((day) => day < start && isIndexedPartial(day));
  const heads = await readHeads(stash, [...older, ...daysBetween(start, addDays(first, -1))]);
  return heads.filter(
    ({ day, archived, published }) => archived?.partial || published?.partial || isIndexedPartial(day),
  );
}

// Gaps are usual, since an old empty day is not archived. But a range with no archived day at all is a mistake.
function lackOfArchive({ archive }: Stash, { from, until }: DayRange, days: readonly DayHeads[]): string[] {
  if (days.some(({ day, archived }) => archived && day >= from)) return [];
  const range = from === until ? from : `any day from ${from} to ${until}`;
  return [`${archive.location} does not hold ${range}: archive it first`];
}
