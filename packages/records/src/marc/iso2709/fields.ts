import { addDataField } from '../field-start.ts';
import type { Raw } from '../frame.ts';
import type { MarcRecord } from '../marc-record.ts';
import { delimitedSubfields } from '../marc-text.ts';
import { BadRecord, type RecordBuilder } from '../record-builder.ts';
import type { RawField } from './directory.ts';

/** ISO 2709 does not say, so the tag decides, unless the content shows otherwise. Local tags such as FMT can be either. */
export function isControlField(tag: string, content: string): boolean {
  if (tag.startsWith('00')) return content[2] !== '\x1f' || content.length === 3;
  return !content.includes('\x1f') && /\D/.test(tag);
}

export function addField(builder: RecordBuilder, tag: string, content: string): void {
  if (isControlField(tag, content)) {
    const hasStrayDelimiter = content.endsWith('\x1f');
    if (hasStrayDelimiter) builder.repaired(`a subfield delimiter was dropped from the end of field ${tag}`);
    builder.controlField(tag, hasStrayDelimiter ? content.slice(0, -1) : content);
    return;
  }
  const delimiter = content.indexOf('\x1f');
  const start = delimiter < 0 ? content : content.slice(0, delimiter);
  addDataField(builder, tag, start, delimitedSubfields(content, start.length));
}

/** ISO 2709 lets leader/10 set their number, but a record here has room for two. */
export function checkIndicatorCount(raw: Raw, fields: readonly RawField[]): void {
  const count = Number(raw[10]);
  if (count > 2 && fields.some(({ content }) => content.indexOf('\x1f') === count)) {
    const number = count === 3 ? 'three' : count;
    throw new BadRecord(
      `its fields have ${number} indicators, as leader/10 says: expected two, as in MARC 21 and UNIMARC`,
    );
  }
}

/** Good for what is in ASCII: its id, its kind, and the character sets that it names. */
export function undecodedRecord(raw: Raw, fields: readonly RawField[]): MarcRecord {
  return {
    leader: raw.slice(0, 24),
    fields: fields.map(({ tag, content }) =>
      content[2] === '\x1f' && content.length > 3
        ? { tag, ind1: ' ', ind2: ' ', subfields: delimitedSubfields(content, 2) }
        : { tag, value: content },
    ),
  };
}
