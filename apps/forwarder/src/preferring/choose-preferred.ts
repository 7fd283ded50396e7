/*
 * Under `prefer`, a change to one record can change what is sent for another. So two passes come before a send is
 * planned. The first lists each changed record under its standard numbers. The second follows those lists to all
 * records that may be the same title, decides their entries anew (`title-ids.ts`), and adds them to the send. The
 * planner only reads the entries.
 *
 * No record is ever taken off a list. So a changed record still leads to every record that it has shared a title id
 * with, and a send that broke off anywhere finds all of its work again, from the same changes in the feed.
 */
import { isDeepStrictEqual } from 'node:util';
import { MOST_WITH_NUMBER, titleKeysOf } from '@accession/decisions';
import type { FeedChange, Receipt, Receipts, ReceiptWrites } from '@accession/jobs';
import { leftOutKey, outgoingId } from '@accession/outgoing';
import type { Destination } from '../destination-file.ts';
import type { NewestChanges } from '../sending/newest-changes.ts';
import type { BulkNotes } from '../sending/notes.ts';
import type { Candidate } from '../sending/planner.ts';
import { writesFor } from '../sending/receipt-writes.ts';
import { asNotes, type Entry, readEntries } from './entry.ts';
import { decideEntries, possibleTitleIds } from './title-ids.ts';

interface PreferContext {
  readonly destination: Destination;
  readonly newest: NewestChanges;
  readonly notes: BulkNotes;
  readonly receipts: Pick<Receipts, 'latest'>;
  readonly signal: AbortSignal;
  candidateOf(change: FeedChange): Promise<Candidate | undefined>;
  write(key: string, writes: ReceiptWrites): Promise<void>;
}

/**
 * A number that more than `MOST_WITH_NUMBER` records have matches nothing. A list may be longer, since it keeps deleted
 * records.
 */
const LONGEST_LIST = 3 * MOST_WITH_NUMBER;

export async function choosePreferred(context: PreferContext): Promise<void> {
  const { newest, signal } = context;
  for await (const page of newest.pages({})) {
    signal.throwIfAborted();
    await listUnderNumbers(context, page);
  }
  for await (const page of newest.pages({ withTexts: false })) {
    signal.throwIfAborted();
    const ids = page.map(outgoingId).filter((id) => !newest.isIncluded(id));
    await decideAndSave(context, await linkedTo(context.notes, ids));
  }
}

async function listUnderNumbers({ notes, candidateOf }: PreferContext, changes: readonly FeedChange[]): Promise<void> {
  const known = await readEntries(notes, changes.map(outgoingId));
  const entries: Entry[] = [];
  for (const change of changes) {
    const candidate = await candidateOf(change);
    if (!candidate) continue;
    const [id, { source, position, job }] = [outgoingId(change), change];
    const old = known.get(id);
    const keys = candidate.isCandidate || !old ? candidate.record && titleKeysOf(candidate.record) : old.keys;
    entries.push({
      links: [],
      titleIds: [],
      ...old,
      id,
      source,
      position,
      job,
      isCandidate: candidate.isCandidate,
      keys,
    });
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

/** The entries of these records, and of all that share a number with them, directly or through others. */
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

async function decideAndSave(context: PreferContext, known: ReadonlyMap<string, Entry>): Promise<void> {
  const { destination, newest, notes, receipts } = context;
  // The feed is not read for a source that is no longer listed, unless something of it was sent.
  const before = [...known.values()].map((one) => ({
    ...one,
    isCandidate: one.isCandidate && destination.hasSource(one.source),
  }));
  const entries = decideEntries(
    before,
    await receipts.latest(destination.key, possibleTitleIds(before)),
    destination.prefer,
  );
  await writeLeftOut(context, entries, known);
  await notes.set(asNotes(changedAmong(entries, known)));
  for (const { id, position, idsToDelete } of entries) newest.include(id, position, idsToDelete !== undefined);
}

/**
 * Writes receipts for the changes that send nothing: another record is preferred, or a deleted record's title stays.
 */
async function writeLeftOut(
  { destination, receipts, write }: PreferContext,
  entries: readonly Entry[],
  before: ReadonlyMap<string, Entry>,
): Promise<void> {
  const sentAt = new Map(
    entries.flatMap(({ id, titleId, preferred }) => (titleId && !preferred ? [[titleId, id]] : [])),
  );
  const reasonFor = ({ id, titleId, preferred, idsToDelete }: Entry): string | undefined => {
    const under = titleId === preferred ? '' : `, under the id ${titleId}`;
    if (preferred) return `the preferred record ${preferred} is sent for its title${under}`;
    const left = before.get(id)?.titleId;
    if (titleId || idsToDelete || !left) return undefined;
    const successor = sentAt.get(left);
    return successor ? `its title stays there, with the record ${successor}` : 'this record was not there';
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
