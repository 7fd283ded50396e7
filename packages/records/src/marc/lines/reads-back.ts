import type { MarcRecord } from '../marc-record.ts';
import { marcText } from '../marc-text.ts';
import { BadRecord, RecordBuilder } from '../record-builder.ts';

/** Whether a line format has held a record. Asking its reader is surer than listing what the format cannot hold. */
export function readsBack(text: string, record: MarcRecord, parse: (builder: RecordBuilder) => void): boolean {
  if (text.includes('\r')) return false;
  const builder = new RecordBuilder();
  try {
    parse(builder);
    return marcText(builder.finish()) === marcText(record);
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
    return false;
  }
}
