/*
 * Under `prefer`, a change to one record can change what is sent for another. So before a send is planned, each changed
 * record is listed under its standard numbers, and then all records that are linked to it by those lists get their seats
 * anew and join the send. The planner only reads the entries.
 *
 * Nobody is ever taken off a list. So a changed record still leads to every record that it has shared a seat with, and a
 * send that broke off anywhere finds all of its work again, from the same changes in the feed.
 */
import { isDeepStrictEqual } from 'node:util';
import { MOST_WITH_NUMBER, titleKeysOf } from '@accession/decisions';
import type { FeedChange, Receipt, Receipts, ReceiptWrites } from '@accession/jobs';
import { leftOutKey, outgoingId } from '@accession/outgoing';
import type { Destination } from '../destination-file.ts';
import type { NewestChanges } from '../sending/newest-changes.ts';
import type { BulkNotes } from '../sending/notes.ts';
import type { Offer } from '../sending/planner.ts';
import { writesFor } from '../sending/receipt-writes.ts';
import { asNotes, type Entry, readEntries } from './entry.ts';
import { seated, seatsOf } from './seats.ts';

export interface Seating {
  readonly destination: Destination;
  readonly newest: NewestChanges;
  readonly notes: BulkNotes;
  readonly receipts: Pick<Receipts, 'latest'>;
  readonly signal: AbortSignal;
  offerOf(change: FeedChange): Promise<Offer | undefined>;
  write(key: string, writes: ReceiptWrites): Promise<void>;
}

/** Well above what makes a number a filler, since a list also has the records that have gone. */
const LONGEST_LIST = 3 * MOST_WITH_NUMBER;

export async function seatTitles(seating: Seating): Promise<void> {
  const { newest, signal } = seating;
  for await (const page of newest.pages({})) {
    signal.throwIfAborted();
    await list(seating, page);
  }
  for await (const page of newest.pages({ withTexts: false })) {
    signal.throwIfAborted();
    const ids = page.map(outgoingId).filter((id) => !newest.isIncluded(id));
    await seat(seating, await linkedTo(seating.notes, ids));
  }
}

async function list({ notes, offerOf }: Seating, changes: readonly FeedChange[]): Promise<void> {
  const known = await readEntries(notes, changes.map(outgoingId));
  const entries: Entry[] = [];
  for (const change of changes) {
    const offer = await offerOf(change);
    if (!offer) continue;
    const [id, { source, position, job }] = [outgoingId(change), change];
    const old = known.get(id);
    const keys = offer.isOffered || !old ? offer.record && titleKeysOf(offer.record) : old.keys;
    entries.push({ links: [], seats: [], ...old, id, source, position, job, isOffered: offer.isOffered, keys });
  }

  const lists = await notes.getAll<string[]>(entries.flatMap(({ keys }) => keys?.numbers.map(listNote) ?? []));
  const longer: Record<string, string[]> = {};
  const join = (number: string, id: string): boolean => {
    const name = listNote(number);
    const ids = longer[name] ?? lists.get(name) ?? [];
    if (ids.includes(id)) return true;
    if (ids.length >= LONGEST_LIST) return false;
    longer[name] = [...ids, id];
    return true;
  };
  const listed = entries.map(({ keys, ...entry }): Entry => {
    const numbers = keys?.numbers.filter((number) => join(number, entry.id)) ?? [];
    const links = [...new Set([...entry.links, ...numbers])];
    return { ...entry, links, keys: keys && numbers.length > 0 ? { ...keys, numbers } : undefined };
  });
  await notes.set({ ...longer, ...asNotes(changedAmong(listed, known)) });
}

async function linkedTo(notes: BulkNotes, ids: readonly string[]): Promise<Map<string, Entry>> {
  const [linked, followed] = [new Map<string, Entry>(), new Set<string>()];
  for (let next = ids; next.length > 0; ) {
    const found = [...(await readEntries(notes, next)).values()];
    for (const entry of found) linked.set(entry.id, entry);
    const links = found.flatMap((entry) => entry.links).filter((link) => !followed.has(link));
    for (const link of links) followed.add(link);
    const lists = await notes.getAll<string[]>(links.map(listNote));
    next = [...lists.values()].flat().filter((id) => !linked.has(id));
  }
  return linked;
}

async function seat(seating: Seating, known: ReadonlyMap<string, Entry>): Promise<void> {
  const { destination, newest, notes, receipts } = seating;
  // The feed is not read for a source that is no longer listed, unless something of it was sent.
  const before = [...known.values()].map((one) => ({
    ...one,
    isOffered: one.isOffered && destination.hasSource(one.source),
  }));
  const entries = seated(before, await receipts.latest(destination.key, seatsOf(before)), destination.prefer);
  await writeLeftOut(seating, entries, known);
  await notes.set(asNotes(changedAmong(entries, known)));
  for (const { id, position, vacates } of entries) newest.include(id, position, vacates !== undefined);
}

/** The receipts of the changes that send nothing: a record that another is preferred to, and one whose title stays. */
async function writeLeftOut(
  { destination, receipts, write }: Seating,
  entries: readonly Entry[],
  before: ReadonlyMap<string, Entry>,
): Promise<void> {
  const sentAt = new Map(entries.flatMap(({ id, seat, preferred }) => (seat && !preferred ? [[seat, id]] : [])));
  const reasonFor = ({ id, seat, preferred, vacates }: Entry): string | undefined => {
    const under = seat === preferred ? '' : `, under the id ${seat}`;
    if (preferred) return `the preferred record ${preferred} is sent for its title${under}`;
    const left = before.get(id)?.seat;
    if (seat || vacates || !left) return undefined;
    const heir = sentAt.get(left);
    return heir ? `its title stays there, with the record ${heir}` : 'this record was not there';
  };
  const told = entries.filter(reasonFor);
  const key = leftOutKey(destination.key);
  const lasts = await receipts.latest(
    key,
    told.map(({ id }) => id),
  );
  const at = new Date().toISOString();
  const pairs = told.flatMap((entry): [Receipt | undefined, Receipt][] => {
    const [{ id, position, job, preferred }, reason, last] = [entry, reasonFor(entry), lasts.get(entry.id)];
    if (last?.position === position && last.reason === reason) return [];
    const action = preferred ? 'update' : 'delete';
    return [[last, { id, kind: 'bibliographic', position, job, action, status: 'stored', reason, at, isHeld: false }]];
  });
  if (pairs.length > 0) await write(key, writesFor(pairs));
}

function changedAmong(entries: readonly Entry[], known: ReadonlyMap<string, Entry>): Entry[] {
  return entries.filter((entry) => !isDeepStrictEqual(JSON.parse(JSON.stringify(entry)), known.get(entry.id)));
}

function listNote(number: string): string {
  return `records with ${number}`;
}
