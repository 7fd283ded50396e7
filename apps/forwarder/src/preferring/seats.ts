/* Which record is sent for each title, and under which id. These functions are pure. */
import { groupsOfSameTitle, isSameTitle, sourceKey, type TitleKeys } from '@accession/decisions';
import type { Receipt } from '@accession/jobs';
import type { Entry } from './entry.ts';

/** The first record is the one that is sent. */
type Title = readonly [Entry, ...Entry[]];

/** Every id under which the destination may have one of these records. */
export function seatsOf(entries: readonly Entry[]): string[] {
  return [...new Set(entries.flatMap(({ id, seats }) => [...seats, id]))];
}

/**
 * The entries as they are to be. They must include all that are linked to any of them. `receipts` are the latest of their
 * seats, and `prefer` has the sources' keys.
 */
export function seated(
  entries: readonly Entry[],
  receipts: ReadonlyMap<string, Receipt>,
  prefer: readonly string[],
): Entry[] {
  const titles = titlesAmong(entries, prefer);
  const taken = chooseSeats(titles, entries, receipts, prefer.length > 0);
  const places = new Map(
    [...taken].flatMap(([seat, title]) => title.map(({ id }) => [id, { seat, sent: title[0].id }] as const)),
  );
  // The last seat of a record that has gone counts though it is empty, since an undo may have something to put back there.
  const left = new Set(entries.filter(({ isOffered }) => !isOffered).map((entry) => `${entry.id} ${lastSeat(entry)}`));
  const vacant = new Map<string, string[]>();
  for (const { id, sentFor = id, status, isHeld } of receipts.values()) {
    const isOpen = isHeld || status !== 'stored' || left.has(`${sentFor} ${id}`);
    if (isOpen && !taken.has(id)) vacant.set(sentFor, [...(vacant.get(sentFor) ?? []), id]);
  }
  return entries.map((entry) => {
    const { seat, sent } = places.get(entry.id) ?? {};
    return {
      ...entry,
      seatedAt: entry.position,
      seat,
      seats: seat ? [...new Set([seat, ...entry.seats])] : entry.seats,
      preferred: sent === entry.id ? undefined : sent,
      vacates: vacant.get(entry.id),
    };
  });
}

/** `prefer` chooses between sources, so where the best source has a title twice, both its records are sent. */
function titlesAmong(entries: readonly Entry[], prefer: readonly string[]): Title[] {
  const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);
  const offered = entries
    .filter(({ isOffered }) => isOffered)
    .sort((a, b) => compare(a.source, b.source) || compare(a.id, b.id));
  const isMatchable = (entry: Entry): entry is Entry & { keys: TitleKeys } => prefer.length > 0 && !!entry.keys;
  const rankOf = ({ source }: Entry): number => prefer.indexOf(sourceKey(source)) + 1 || prefer.length + 1;
  const shared = groupsOfSameTitle(offered.filter(isMatchable), ({ keys }) => keys).flatMap((group) => {
    const best = group.reduce((a, b) => (rankOf(b) < rankOf(a) ? b : a));
    const others = group.filter(({ source }) => source !== best.source);
    const twins = group.filter((entry) => entry.source === best.source && entry !== best);
    return [[best, ...others], ...twins.map((twin): Title => [twin])] satisfies Title[];
  });
  return [...shared, ...offered.filter((entry) => !isMatchable(entry)).map((entry): Title => [entry])];
}

/** Each title takes the first free seat that it has a claim to. All titles try one claim before any tries the next. */
function chooseSeats(
  titles: readonly Title[],
  entries: readonly Entry[],
  receipts: ReadonlyMap<string, Receipt>,
  mayInherit: boolean,
): Map<string, Title> {
  const taken = new Map<string, Title>();
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  /** The record whose text the destination has under this id. */
  const occupant = (seat: string): Entry | undefined => {
    const receipt = receipts.get(seat);
    return receipt?.isHeld ? byId.get(receipt.sentFor ?? seat) : undefined;
  };
  const areAlike = (a: Entry | undefined, b: Entry): boolean =>
    a === b || (!!a?.keys && !!b.keys && isSameTitle(a.keys, b.keys));
  const orphaned = mayInherit ? [...receipts.keys()].filter((seat) => occupant(seat)?.isOffered === false) : [];

  const claims: ((title: Title) => string[])[] = [
    // The destination has the title under the id of the record that is to be sent.
    ([sent]) => (lastSeat(sent) === sent.id && areAlike(occupant(sent.id), sent) ? [sent.id] : []),
    // It has one of the title's records.
    (title) => seatsOf(title).filter((seat) => title.some((entry) => entry === occupant(seat))),
    // It has the title from a source that has dropped it.
    (title) =>
      orphaned.filter((seat) =>
        title.some((entry) => entry.source !== occupant(seat)?.source && areAlike(occupant(seat), entry)),
      ),
    // It has something where the title last was.
    (title) => title.map(lastSeat).filter(occupant),
    // It has nothing. A title that comes back returns to its seat, where Koha may have a suppressed record.
    ([sent]) => (lastSeat(sent) === sent.id ? [sent.id] : []),
    ([sent]) => [...[lastSeat(sent)].filter((seat) => receipts.has(seat)), sent.id],
    // The record's own id has stayed with another title.
    ([sent]) => [spareSeat(sent.id, taken)],
  ];
  let waiting = titles;
  for (const claim of claims) {
    waiting = waiting.filter((title) => {
      const seat = claim(title).find((one) => !taken.has(one));
      if (seat !== undefined) taken.set(seat, title);
      return seat === undefined;
    });
  }
  return taken;
}

function lastSeat({ id, seats }: Entry): string {
  return seats[0] ?? id;
}

/** In an outgoing id, only hexadecimal digits follow a tilde. */
function spareSeat(id: string, taken: ReadonlyMap<string, Title>): string {
  let number = 2;
  while (taken.has(`${id}~title${number}`)) number += 1;
  return `${id}~title${number}`;
}
