import { controlValue, type MarcRecord } from '../marc-record.ts';
import { addAlephRecord } from './aleph-sequential.ts';
import { readsBack } from './reads-back.ts';

/** A record's lines, with no line end after the last. The format has no escapes, so it cannot hold every record. */
export function toAlephLines(record: MarcRecord): string | undefined {
  const number = /^\d{9}$/.exec(controlValue(record, '001') ?? '')?.[0] ?? '000000000';
  const lines = record.fields.map((field) =>
    'value' in field
      ? `${field.tag}   L ${field.value.replaceAll(' ', '^')}`
      : `${field.tag}${field.ind1}${field.ind2} L ${field.subfields.map(({ code, value }) => `$$${code}${value}`).join('')}`,
  );
  const text = [`LDR   L ${record.leader.replaceAll(' ', '^')}`, ...lines]
    .map((line) => `${number} ${line}`)
    .join('\n');
  return readsBack(text, record, (builder) => addAlephRecord(text, builder, { lineNumbers: [] })) ? text : undefined;
}
