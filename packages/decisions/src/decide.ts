import type { Incoming, JobRequest, LedgerRow } from '@accession/jobs';
import {
  conflictBetween,
  describe,
  isStale,
  type MarcRecord,
  mergeRdf,
  type Note,
  recordFromText,
  sameMarc,
  workOf,
} from '@accession/records';
import { rowFor } from './rows.ts';

export type IncomingRecord = Extract<Incoming, { kind: 'record' }>;
type Rules = Pick<JobRequest, 'operation' | 'replace' | 'complete' | 'force'>;

export const IDENTICAL = 'identical to the record held';
export const ABSENT_ALREADY = 'nothing to delete';
const STALE = "stale: its 005 is older than the held record's; --force loads it all the same";
const NOTHING_TO_DELETE: Note = { kind: 'nothing-to-delete', text: 'its source holds no record with this id' };

/** What a record does to the catalogue, given the text that is held under its id. */
export function decide(rules: Rules, incoming: IncomingRecord, held: string | null): LedgerRow {
  const { record } = incoming;
  if (rules.operation === 'DELETE' || record.deletes) {
    if (held === null) return withNote(rowFor(incoming, 'skipped', ABSENT_ALREADY), NOTHING_TO_DELETE);
    return { ...rowFor(incoming, 'deleted', null), ...describe(recordFromText(record, held)), before: held };
  }
  if (held === null) {
    if (rules.operation === 'UPDATE') return rowFor(incoming, 'rejected', 'UPDATE found no record with this id');
    return { ...rowFor(incoming, 'created', null), after: record.text };
  }
  if (rules.operation === 'CREATE') return rowFor(incoming, 'rejected', 'CREATE found this id taken');
  if (record.text === held) return rowFor(incoming, 'skipped', IDENTICAL);
  return record.format === 'marc' ? updateMarc(rules, incoming, held) : updateRdf(rules, incoming, held);
}

function updateMarc({ force }: Rules, incoming: IncomingRecord, before: string): LedgerRow {
  const after = incoming.record.text;
  const parse = (text: string): MarcRecord => recordFromText(incoming.record, text).data as MarcRecord;
  const [held, marc] = [parse(before), parse(after)];
  if (sameMarc(held, marc)) return rowFor(incoming, 'skipped', IDENTICAL);
  const conflict = force ? undefined : conflictBetween(workOf(held), workOf(marc));
  if (conflict) return rowFor(incoming, 'rejected', conflict);
  if (!force && isStale(marc, held)) return rowFor(incoming, 'skipped', STALE);
  return { ...rowFor(incoming, 'updated', null), before, after };
}

function updateRdf({ replace, complete }: Rules, incoming: IncomingRecord, before: string): LedgerRow {
  const { data: after, valuesRemoved } = mergeRdf(before, incoming.record.text, { replace: replace || complete });
  if (after === before) return rowFor(incoming, 'skipped', IDENTICAL);
  const row = {
    ...rowFor(incoming, 'updated', null),
    ...describe(recordFromText(incoming.record, after)),
    before,
    after,
  };
  if (valuesRemoved === 0) return row;
  const text = `${valuesRemoved} earlier ${valuesRemoved === 1 ? 'value' : 'values'} went`;
  return withNote(row, { kind: 'values-removed', text, count: valuesRemoved });
}

function withNote(row: LedgerRow, note: Note): LedgerRow {
  return { ...row, notes: [...row.notes, note] };
}
