import type { Note } from '../../note.ts';
import type { MarcRecord } from '../marc-record.ts';
import { BadRecord, RecordBuilder } from '../record-builder.ts';
import { addJsonRecord } from './fields.ts';

export type CheckedMarc =
  | { readonly kind: 'marc'; readonly record: MarcRecord; readonly notes: readonly Note[] }
  | { readonly kind: 'unreadable'; readonly reason: string };

/** Holds a record from another producer's message to the rules that the readers apply. */
export function checkMarc(value: unknown): CheckedMarc {
  const builder = new RecordBuilder();
  try {
    addJsonRecord(builder, value);
    return { kind: 'marc', record: builder.finish(), notes: builder.notes };
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
    return { kind: 'unreadable', reason: error.message };
  }
}
