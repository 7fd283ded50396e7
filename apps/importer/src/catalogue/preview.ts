import type { Catalogue, FoundRecord, Lookup } from '@accession/catalogue';
import {
  decide,
  decideDeletion,
  decideReversal,
  type IncomingRecord,
  identityIn,
  matching,
  type Rules,
  rowFor,
} from '@accession/decisions';
import { isChange, type Job, type LedgerRow, type Loadable, requestOf } from '@accession/jobs';

/** Only a request asks for a fix, and requests are for other targets. */
export type ForCatalogue = Exclude<Loadable, { kind: 'fix' }>;

// A small message can delete or change a large record, whose text the plan then holds.
const HELD = { atOnce: 100, bytes: 8 * 1024 * 1024 };
const DEFAULT_RECORD_BYTES = 15 * 1024 * 1024;

/** What each record would do, up to where the chunk is full, or a record depends on what an earlier one does. */
export async function expectedRows(
  catalogue: Catalogue,
  job: Job,
  all: readonly ForCatalogue[],
  base: string | undefined,
): Promise<LedgerRow[]> {
  const maxRecordBytes = (job.origin.kind === 'delivery' && job.origin.maxRecordBytes) || DEFAULT_RECORD_BYTES;
  const rules = { ...requestOf(job), now: new Date(), maxRecordBytes, base };
  const rows: LedgerRow[] = [];
  const changed = new Set<string>();
  for (let bytes = 0; rows.length < all.length && bytes < HELD.bytes; ) {
    const records = all.slice(rows.length, rows.length + HELD.atOnce).map(withMatchKey);
    const found = await catalogue.find(job.source, records.map(lookupOf));
    for (const { text } of found.flat()) bytes += text.length;
    const decided = records.map((record, index) => decideOne(rules, record, found[index] ?? []));
    await giveFreeIds(catalogue, job.source, records, decided);
    for (const [index, row] of decided.entries()) {
      const names = namesOf(records[index] as ForCatalogue, row);
      if (names.some((name) => changed.has(name))) return rows;
      if (isChange(row.status)) for (const name of names) changed.add(name);
      rows.push(row);
    }
  }
  return rows;
}

function decideOne(rules: Rules, incoming: ForCatalogue, found: readonly FoundRecord[]): LedgerRow {
  if (incoming.kind === 'reversal') return decideReversal(incoming, found[0]);
  if (incoming.kind === 'deletion') return decideDeletion(incoming, found);
  return decide(rules, incoming, incoming.record.format === 'marc' ? matching(incoming.record, found) : found);
}

function lookupOf(incoming: ForCatalogue): Lookup {
  if (incoming.kind === 'reversal') return incoming.key;
  if (incoming.kind === 'deletion') return { by: 'oai', key: incoming.oaiId };
  const { format, id, match } = incoming.record;
  return match === undefined ? { format, id } : { by: 'match', key: match };
}

/** A message that format 1 queued has none. */
function withMatchKey(incoming: ForCatalogue): ForCatalogue {
  if (incoming.kind !== 'record' || incoming.record.format !== 'marc' || incoming.record.match) return incoming;
  return { ...incoming, record: { ...incoming.record, match: identityIn(incoming.record).match } };
}

/** A new MARC record's id may belong to a record of another kind, or to one that is known by another field. */
async function giveFreeIds(
  catalogue: Catalogue,
  source: string,
  records: readonly ForCatalogue[],
  rows: LedgerRow[],
): Promise<void> {
  const isNew = (row: LedgerRow, index: number): boolean =>
    row.status === 'created' && row.format === 'marc' && records[index]?.kind === 'record';
  const fresh = [...rows.entries()].filter(([index, row]) => isNew(row, index));
  const texts = await catalogue.get(
    source,
    fresh.map(([, { id }]) => ({ format: 'marc', id: id ?? '' })),
  );
  for (const [index, row] of fresh.filter((_, at) => texts[at] !== null)) {
    const incoming = records[index] as IncomingRecord;
    const id = identityIn(incoming.record).spareId;
    const [other] = await catalogue.get(source, [{ format: 'marc', id }]);
    rows[index] =
      other === null
        ? { ...row, id }
        : rowFor(incoming, 'rejected', `its id belongs to another record, and so does ${id}`);
  }
}

/** Two records of a chunk that share one of these cannot be planned together. */
function namesOf(incoming: ForCatalogue, { format, id, keys }: LedgerRow): string[] {
  const isTold = incoming.kind !== 'record' || incoming.record.needsAgency || keys?.match === undefined;
  // A record that got a spare id would have had its own, had an earlier deletion freed that.
  const ids = incoming.kind === 'record' ? [id, incoming.record.id] : [id];
  const names = ids.map((one) => `${format} ${one}`);
  return isTold ? names : [...names, keys.match];
}
