/*
 * Plans a chunk for the catalogue, a hundred records at a time:
 *
 * 1. Look each record up by its match key or id (`firstFound`), and then by its other numbers (`othersFound`).
 * 2. Let `@accession/decisions` say what it does, given what was found.
 * 3. Give a new record its spare id if its own is taken (`giveFreeIds`).
 *
 * All lookups see the catalogue as it was before the chunk. So the chunk ends before the first record that depends on
 * one which the chunk changes, and that record begins the next chunk.
 */
import type { Lookup } from '@accession/catalogue';
import {
  decideDeletion,
  decideDelivered,
  decideReapplication,
  decideReversal,
  type ExistingRecord,
  type IncomingRecord,
  identityIn,
  marcIn,
  type Rules,
  rowFor,
} from '@accession/decisions';
import { hasEffect, type Job, type LedgerRow, type Loadable, requestOf } from '@accession/jobs';
import {
  DEFAULT_RECORD_BYTES,
  kindInId,
  matchKeysOfListed,
  number001In,
  numberKeysOf,
  numbersToTry,
} from '@accession/records';
import type { Finder } from './existing-records.ts';

/** Only a request asks for a fix, and requests are for other targets. */
export type ForCatalogue = Exclude<Loadable, { kind: 'fix' }>;

// A small message can delete or change a large record, whose text the plan then holds.
const HELD = { atOnce: 100, bytes: 8 * 1024 * 1024 };

/** What each record would do, up to where the chunk is full, or a record depends on what an earlier one does. */
export async function expectedRows(
  existing: Finder,
  job: Job,
  all: readonly ForCatalogue[],
  today: Pick<Rules, 'base' | 'edit'>,
): Promise<LedgerRow[]> {
  const maxRecordBytes = (job.origin.kind === 'delivery' && job.origin.maxRecordBytes) || DEFAULT_RECORD_BYTES;
  const rules = { ...requestOf(job), ...today, now: new Date(), maxRecordBytes };
  const rows: LedgerRow[] = [];
  const changed = new Set<string>();
  for (let bytes = 0; rows.length < all.length && bytes < HELD.bytes; ) {
    const records = all.slice(rows.length, rows.length + HELD.atOnce).map(withMatchKey);
    const lookups = records.map((record) => lookupsOf(record, rules));
    const found = await firstFound(existing, lookups);
    const others = await othersFound(existing, records, found);
    const allFound = found.map((own, index) => [...own, ...(others[index] ?? [])]);
    for (const { text, unedited } of allFound.flat()) bytes += (text ?? unedited?.withheld?.text)?.length ?? 0;
    const decided = records.map((record, index) => decideOne(rules, record, found[index] ?? [], others[index] ?? []));
    await giveFreeIds(existing, records, allFound, decided);
    for (const [index, row] of decided.entries()) {
      const dependencies = dependenciesOf(records[index] as ForCatalogue, lookups[index] ?? [], row);
      const consulted = (others[index] ?? []).map(({ format, id }) => `${format} ${id}`);
      if ([...dependencies, ...consulted].some((name) => changed.has(name))) return rows;
      if (hasEffect(row)) for (const name of dependencies) changed.add(name);
      rows.push(row);
    }
  }
  return rows;
}

function decideOne(
  rules: Rules,
  incoming: ForCatalogue,
  found: readonly ExistingRecord[],
  others: readonly ExistingRecord[],
): LedgerRow {
  switch (incoming.kind) {
    case 'record':
      return decideDelivered(rules, incoming, found, others);
    case 'reversal':
      return decideReversal(incoming, found[0]);
    case 'reapplication':
      return decideReapplication(rules, incoming, found[0]);
    default:
      return decideDeletion(incoming, found);
  }
}

/** In the order in which to try them. */
function lookupsOf(incoming: ForCatalogue, { profile }: Rules): Lookup[] {
  if (incoming.kind === 'record') {
    const { format, id, match } = incoming.record;
    return [match === undefined ? { format, id } : { by: 'match', key: match }];
  }
  if (incoming.kind !== 'deletion') return [incoming.key];
  const { name, listed } = incoming;
  if (!listed) return [{ by: 'oai', key: name }];
  const keys = matchKeysOfListed(name, listed, profile?.id);
  return [
    ...keys.map((key) => ({ by: 'match', key }) as const),
    ...(profile?.id ? numbersToTry({ numbers: keys }).map(byNumber) : []),
    ...(profile?.id || kindInId(name) !== listed ? [] : [{ format: 'marc', id: name } as const]),
    { format: 'rdf', id: name },
  ];
}

/** For each record, what the first of its lookups to find anything finds. */
async function firstFound(existing: Finder, lookups: readonly Lookup[][]): Promise<ExistingRecord[][]> {
  const found = await existing.find(lookups.flat());
  return lookups.map(({ length }) => found.splice(0, length).find((records) => records.length > 0) ?? []);
}

/** For each record, the others that have its OAI identifier or one of its numbers. */
async function othersFound(
  existing: Finder,
  records: readonly ForCatalogue[],
  found: readonly ExistingRecord[][],
): Promise<ExistingRecord[][]> {
  const lookups = records.map((record, index) =>
    record.kind === 'record' ? furtherLookupsOf(record, found[index] ?? []) : [],
  );
  const results = await existing.find(lookups.flat());
  return lookups.map(({ length }, index) => {
    const others = new Map(results.splice(0, length).flatMap((list) => list.map((other) => [other.id, other])));
    for (const { id } of found[index] ?? []) others.delete(id);
    return [...others.values()];
  });
}

/** Most records need no further lookup, since they have found a held record with the same keys. */
function furtherLookupsOf({ record }: IncomingRecord, found: readonly ExistingRecord[]): Lookup[] {
  const { match, numbers, oaiId, needsAgency } = record;
  const isFound =
    number001In(match) === undefined
      ? found.some(({ keys }) => keys.numbers?.join() === numbers?.join())
      : found.length > 0 && !needsAgency;
  const needsOai = oaiId !== undefined && !found.some(({ keys }) => keys.oai === oaiId);
  const ids = found.length === 0 ? (record.possibleIds ?? []) : [];
  return [
    ...ids.map((id) => ({ format: 'marc', id }) as const),
    ...(isFound ? [] : numbersToTry(record).map(byNumber)),
    ...(needsOai ? [{ by: 'oai', key: oaiId } as const] : []),
  ];
}

function byNumber(key: string): Lookup {
  return { by: 'number', key };
}

/** A message that format 1 queued has no match key, so it gets one here. */
function withMatchKey(incoming: ForCatalogue): ForCatalogue {
  if (incoming.kind !== 'record' || incoming.record.format !== 'marc' || incoming.record.match) return incoming;
  const { record } = incoming;
  return { ...incoming, record: { ...record, match: identityIn(record).match, numbers: numberKeysOf(marcIn(record)) } };
}

/** A new MARC record's id may belong to a record of another kind, or to one that is known by another field. */
async function giveFreeIds(
  existing: Finder,
  records: readonly ForCatalogue[],
  found: readonly ExistingRecord[][],
  rows: LedgerRow[],
): Promise<void> {
  const isNew = (row: LedgerRow, index: number): boolean =>
    records[index]?.kind === 'record' &&
    row.format === 'marc' &&
    (row.status === 'created' || row.unedited?.withheld !== undefined) &&
    !(found[index]?.some(({ id }) => id === row.id) && (row.uneditedBefore || row.status !== 'created'));
  const fresh = [...rows.entries()].filter(([index, row]) => isNew(row, index));
  const areTaken = await existing.areTaken(fresh.map(([, { id }]) => id ?? ''));
  for (const [index, row] of fresh.filter((_, at) => areTaken[at])) {
    const incoming = records[index] as IncomingRecord;
    const id = identityIn(incoming.record).spareId;
    const [isTaken] = await existing.areTaken([id]);
    rows[index] = isTaken
      ? rowFor(incoming, 'rejected', `its id belongs to another record, and so does ${id}`)
      : { ...row, id };
  }
}

/** The ids and keys that the record's outcome depends on. Two records that share one cannot be in the same chunk. */
function dependenciesOf(incoming: ForCatalogue, lookups: readonly Lookup[], { format, id, keys }: LedgerRow): string[] {
  const own = `${format} ${id}`;
  if (incoming.kind === 'deletion') {
    const asked = lookups.map((lookup) => ('by' in lookup ? lookup.key : `${lookup.format} ${lookup.id}`));
    return [own, ...asked, ...(keys?.match === undefined ? [] : [keys.match])];
  }
  if (incoming.kind !== 'record') return [own];
  // A record that got a spare id would have had its own, had an earlier deletion freed that.
  const dependencies = [own, `${format} ${incoming.record.id}`];
  return incoming.record.needsAgency || keys?.match === undefined ? dependencies : [...dependencies, keys.match];
}
