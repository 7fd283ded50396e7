/* Which record is sent for each title, and under which id. These functions are pure. */
import { groupsOfSameTitle, isSameTitle, sourceKey, type TitleKeys } from '@accession/decisions';
import type { Receipt } from '@accession/jobs';
import type { Entry } from './entry.ts';

/** The first record is the one that is sent. */
type Title = readonly [Entry, ...Entry[]];

/** Every id under which the destination may have one of these records. */
export function possibleTitleIds(entries: readonly Entry[]): string[] {
  return [...new Set(entries.flatMap(({ id, titleIds }) => [...titleIds, id]))];
}

/**
 * The entries as they are to be. They must include all that are linked to any of them. `receipts` are the latest ones
 * for their `possibleTitleIds`, and `prefer` has the sources' keys.
 */
export function decideEntries(
  entries: readonly Entry[],
  receipts: ReadonlyMap<string, Receipt>,
  prefer: readonly string[],
): Entry[] {
  const titles = titlesAmong(entries, prefer);
  const chosen = chooseTitleIds(titles, entries, receipts, prefer.length > 0);
  const places = new Map(
    [...chosen].flatMap(([titleId, title]) => title.map(({ id }) => [id, { titleId, sent: title[0].id }] as const)),
  );
  // A deleted record's last id counts even if nothing is there, since an undo may have something to put back.
  const lastIdsOfGone = new Set(
    entries.filter(({ isCandidate }) => !isCandidate).map((entry) => `${entry.id} ${lastTitleId(entry)}`),
  );
  const unneeded = new Map<string, string[]>();
  for (const { id, sentFor = id, status, isHeld } of receipts.values()) {
    const mayNeedDeleting = isHeld || status !== 'stored' || lastIdsOfGone.has(`${sentFor} ${id}`);
    if (mayNeedDeleting && !chosen.has(id)) unneeded.set(sentFor, [...(unneeded.get(sentFor) ?? []), id]);
  }
  return entries.map((entry) => {
    const { titleId, sent } = places.get(entry.id) ?? {};
    return {
      ...entry,
      decidedAt: entry.position,
      titleId,
      titleIds: titleId ? [...new Set([titleId, ...entry.titleIds])] : entry.titleIds,
      preferred: sent === entry.id ? undefined : sent,
      idsToDelete: unneeded.get(entry.id),
    };
  });
}

/** `prefer` chooses between sources, so where the best source has a title twice, both its records are sent. */
function titlesAmong(entries: readonly Entry[], prefer: readonly string[]): Title[] {
  const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);
  const candidates = entries
    .filter(({ isCandidate }) => isCandidate)
    .sort((a, b) => compare(a.source, b.source) || compare(a.id, b.id));
  const isMatchable = (entry: Entry): entry is Entry & { keys: TitleKeys } => prefer.length > 0 && !!entry.keys;
  const rankOf = ({ source }: Entry): number => prefer.indexOf(sourceKey(source)) + 1 || prefer.length + 1;
  const shared = groupsOfSameTitle(candidates.filter(isMatchable), ({ keys }) => keys).flatMap((group) => {
    const best = group.reduce((a, b) => (rankOf(b) < rankOf(a) ? b : a));
    const others = group.filter(({ source }) => source !== best.source);
    const ofBestSource = group.filter((entry) => entry.source === best.source && entry !== best);
    return [[best, ...others], ...ofBestSource.map((entry): Title => [entry])] satisfies Title[];
  });
  return [...shared, ...candidates.filter((entry) => !isMatchable(entry)).map((entry): Title => [entry])];
}

/** Gives each title its id. The choices are ranked, and all titles try one choice before any title tries the next. */
function chooseTitleIds(
  titles: readonly Title[],
  entries: readonly Entry[],
  receipts: ReadonlyMap<string, Receipt>,
  mayInherit: boolean,
): Map<string, Title> {
  const chosen = new Map<string, Title>();
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  /** The record whose text the destination has under this id. */
  const recordUnder = (titleId: string): Entry | undefined => {
    const receipt = receipts.get(titleId);
    return receipt?.isHeld ? byId.get(receipt.sentFor ?? titleId) : undefined;
  };
  const areAlike = (a: Entry | undefined, b: Entry): boolean =>
    a === b || (!!a?.keys && !!b.keys && isSameTitle(a.keys, b.keys));
  const orphaned = mayInherit
    ? [...receipts.keys()].filter((titleId) => recordUnder(titleId)?.isCandidate === false)
    : [];

  const choices: ((title: Title) => string[])[] = [
    // The destination has the title under the id of the record that is to be sent.
    ([sent]) => (lastTitleId(sent) === sent.id && areAlike(recordUnder(sent.id), sent) ? [sent.id] : []),
    // It has one of the title's records.
    (title) => possibleTitleIds(title).filter((titleId) => title.some((entry) => entry === recordUnder(titleId))),
    // It has the title from a source that has dropped it.
    (title) =>
      orphaned.filter((titleId) =>
        title.some((entry) => entry.source !== recordUnder(titleId)?.source && areAlike(recordUnder(titleId), entry)),
      ),
    // It has something where the title last was.
    (title) => title.map(lastTitleId).filter(recordUnder),
    // It has nothing. A title that comes back gets its old id, under which Koha may have a suppressed record.
    ([sent]) => (lastTitleId(sent) === sent.id ? [sent.id] : []),
    ([sent]) => [...[lastTitleId(sent)].filter((titleId) => receipts.has(titleId)), sent.id],
    // The record's own id has stayed with another title.
    ([sent]) => [spareTitleId(sent.id, chosen)],
  ];
  let waiting = titles;
  for (const choice of choices) {
    waiting = waiting.filter((title) => {
      const titleId = choice(title).find((one) => !chosen.has(one));
      if (titleId !== undefined) chosen.set(titleId, title);
      return titleId === undefined;
    });
  }
  return chosen;
}

function lastTitleId({ id, titleIds }: Entry): string {
  return titleIds[0] ?? id;
}

/** This cannot be any record's own id, since there only hexadecimal digits follow a tilde. */
function spareTitleId(id: string, chosen: ReadonlyMap<string, Title>): string {
  let number = 2;
  while (chosen.has(`${id}~title${number}`)) number += 1;
  return `${id}~title${number}`;
}
