import type { DataField, Field, MarcRecord, Subfield } from './marc-record.ts';

// The leader, then each field after a 1E. A data field's indicators and subfields each follow a 1F.
// A code of several characters has a 1D on either side. Nothing needs escaping, because `RecordBuilder` lets none
// of the three into a record.

export function marcText({ leader, fields }: MarcRecord): string {
  // Joined at the end: a text that is built by adding stays hundreds of pieces in memory.
  const lines = [leader];
  for (const field of fields) lines.push('value' in field ? field.tag + field.value : dataFieldText(field));
  return lines.join('\x1e');
}

function dataFieldText({ tag, ind1, ind2, subfields }: DataField): string {
  let text = `${tag}\x1f${ind1}${ind2}`;
  for (const { code, value } of subfields) {
    text += code.length === 1 ? `\x1f${code}${value}` : `\x1f\x1d${code}\x1d${value}`;
  }
  return text;
}

export function marcFromText(text: string): MarcRecord {
  const [leader = '', ...fields] = text.split('\x1e');
  return { leader, fields: fields.map(fieldFromText) };
}

function fieldFromText(text: string): Field {
  const tag = text.slice(0, 3);
  if (text[3] !== '\x1f') return { tag, value: text.slice(3) };
  const subfields = delimitedSubfields(text, 6);
  const hasLongCode = subfields.some(({ code }) => code === '\x1d');
  return {
    tag,
    ind1: text.charAt(4),
    ind2: text.charAt(5),
    subfields: hasLongCode ? subfields.map(withLongCode) : subfields,
  };
}

function withLongCode(subfield: Subfield): Subfield {
  if (subfield.code !== '\x1d') return subfield;
  const [code = '', value = ''] = subfield.value.split('\x1d');
  return { code, value };
}

/** The subfields from the delimiter at `start` on. A delimiter with nothing after it gives an empty code. */
export function delimitedSubfields(text: string, start: number): Subfield[] {
  // Counted first: an array that grows takes room for 17, and most fields have one or two.
  let count = 0;
  for (let at = text.indexOf('\x1f', start); at >= 0; at = text.indexOf('\x1f', at + 1)) count += 1;
  const subfields = new Array<Subfield>(count);
  for (let index = 0, at = start; index < count; index += 1) {
    const end = index + 1 < count ? text.indexOf('\x1f', at + 1) : text.length;
    subfields[index] = { code: end > at + 1 ? text.charAt(at + 1) : '', value: text.slice(at + 2, end) };
    at = end;
  }
  return subfields;
}
