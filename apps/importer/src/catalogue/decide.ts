import type { Job, LedgerRow } from '@accession/jobs';
import {
  conflictBetween,
  isDeletion,
  isStale,
  type MarcRecord,
  mergeRdf,
  type Note,
  type RdfRecord,
  recordFromText,
  recordText,
  sameMarc,
  workOf,
} from '@accession/records';
import type { Incoming } from '../incoming.ts';
import { rowFor } from '../rows.ts';

export type IncomingRecord = Extract<Incoming, { kind: 'record' }>;
type Rules = Pick<Job, 'operation' | 'replace' | 'complete' | 'force'>;

const IDENTICAL = 'identical to the record held';
const NOTHING_TO_DELETE: Note = { kind: 'nothing-to-delete', text: 'its source holds no record with this id' };

/** What a record does to the catalogue, given the text that is held under its id. */
export function decide(rules: Rules, incoming: IncomingRecord, held: string | null): LedgerRow {
  const { record } = incoming;
  if (rules.operation === 'DELETE' || (record.format === 'marc' && isDeletion(record.data))) {
    if (held === null) return withNote(rowFor(incoming, 'skipped', 'nothing to delete'), NOTHING_TO_DELETE);
    return { ...rowFor(incoming, 'deleted', null, recordFromText(record, held)), before: held };
  }
  if (held === null) {
    if (rules.operation === 'UPDATE') return rowFor(incoming, 'rejected', 'UPDATE found no record with this id');
    return { ...rowFor(incoming, 'created', null), after: recordText(record) };
  }
  if (rules.operation === 'CREATE') return rowFor(incoming, 'rejected', 'CREATE found this id taken');
  return record.format === 'marc'
    ? updateMarc(rules, incoming, record.data, held)
    : updateRdf(rules, incoming, record.data, held);
}

function updateMarc({ force }: Rules, incoming: IncomingRecord, marc: MarcRecord, before: string): LedgerRow {
  const after = recordText(incoming.record);
  if (after === before) return rowFor(incoming, 'skipped', IDENTICAL);
  const held = recordFromText(incoming.record, before).data as MarcRecord;
  if (sameMarc(held, marc)) return rowFor(incoming, 'skipped', IDENTICAL);
  if (!force) {
    const conflict = conflictBetween(workOf(held), workOf(marc));
    if (conflict) return rowFor(incoming, 'rejected', conflict);
    if (isStale(marc, held)) {
      return rowFor(
        incoming,
        'skipped',
        "stale: its 005 is older than the held record's; --force loads it all the same",
      );
    }
  }
  return { ...rowFor(incoming, 'updated', null), before, after };
}

function updateRdf(rules: Rules, incoming: IncomingRecord, rdf: RdfRecord, before: string): LedgerRow {
  const { data, valuesRemoved } = mergeRdf(before, rdf, { replace: rules.replace || rules.complete });
  if (data === before) return rowFor(incoming, 'skipped', IDENTICAL);
  const merged = recordFromText(incoming.record, data);
  const row = { ...rowFor(incoming, 'updated', null, merged), before, after: data };
  if (valuesRemoved === 0) return row;
  const text = `${valuesRemoved} earlier ${valuesRemoved === 1 ? 'value' : 'values'} went`;
  return withNote(row, { kind: 'values-removed', text, count: valuesRemoved });
}

function withNote(row: LedgerRow, note: Note): LedgerRow {
  return { ...row, notes: [...row.notes, note] };
}
