import { labelledUnicode } from '../labels.ts';
import type { Field, MarcRecord } from '../marc-record.ts';
import { isControlField } from './fields.ts';

export type Iso2709 =
  { readonly kind: 'written'; readonly bytes: Uint8Array } | { readonly kind: 'does-not-fit'; readonly reason: string };

const MAX_FIELD_BYTES = 9_999;
const MAX_RECORD_BYTES = 99_999;

/** The record in UTF-8. Only the leader's lengths and the encoding label change. */
export function toIso2709(record: MarcRecord): Iso2709 {
  const { leader, fields } = labelledUnicode(record);
  let directory = '';
  let body = '';
  let offset = 0;
  for (const field of fields) {
    const long = 'subfields' in field ? field.subfields.find(({ code }) => code.length > 1) : undefined;
    if (long) return doesNotFit(`field ${field.tag} has the subfield code "${long.code}", and may have one character`);
    const content = contentOf(field);
    const length = Buffer.byteLength(content) + 1;
    if (length > MAX_FIELD_BYTES) return doesNotFit(`field ${field.tag} has ${length} bytes, and may have 9,999`);
    const isControl = 'value' in field;
    if (isControlField(field.tag, content) !== isControl) {
      return doesNotFit(`field ${field.tag} would be read back as another kind of field`);
    }
    directory += field.tag + digits(length, 4) + digits(offset, 5);
    body += `${content}\x1e`;
    offset += length;
  }
  const base = leader.length + directory.length + 1;
  const length = base + offset + 1;
  if (length > MAX_RECORD_BYTES) return doesNotFit(`it has ${length} bytes, and may have 99,999`);
  const start = `${digits(length, 5)}${leader.slice(5, 12)}${digits(base, 5)}${leader.slice(17)}`;
  return { kind: 'written', bytes: Buffer.from(`${start}${directory}\x1e${body}\x1d`) };
}

function contentOf(field: Field): string {
  if ('value' in field) return field.value;
  return field.ind1 + field.ind2 + field.subfields.map(({ code, value }) => `\x1f${code}${value}`).join('');
}

function digits(number: number, count: number): string {
  return String(number).padStart(count, '0');
}

function doesNotFit(cause: string): Iso2709 {
  return { kind: 'does-not-fit', reason: `the record does not fit ISO 2709: ${cause}` };
}
