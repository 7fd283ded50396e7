import { delimitedSubfields } from '../marc-text.ts';
import { BadRecord, quoted, type RecordBuilder } from '../record-builder.ts';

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
  const indicators = delimiter < 0 ? content : content.slice(0, delimiter);
  // Of a single indicator nobody can say which it is, unless it is blank.
  if (indicators.length !== 2 && indicators !== '' && indicators !== ' ') {
    throw new BadRecord(`field ${tag} begins ${quoted(indicators)}: expected two indicators and then a subfield`);
  }
  builder.dataField(tag, indicators.charAt(0), indicators.charAt(1), delimitedSubfields(content, indicators.length));
}
