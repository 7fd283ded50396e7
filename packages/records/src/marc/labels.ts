import type { MarcRecord } from './marc-record.ts';
import type { RecordBuilder } from './record-builder.ts';
import { characterSetsOf, isUnimarc, withUnicodeIn100 } from './unimarc.ts';

/** The record saying that its text is Unicode: MARC 21 does so in leader/09, and UNIMARC in field 100. */
export function labelledUnicode(record: MarcRecord): MarcRecord {
  if (isUnimarc(record)) return withUnicodeIn100(record);
  const { leader, fields } = record;
  return leader[9] === 'a' ? record : { leader: `${leader.slice(0, 9)}a${leader.slice(10)}`, fields };
}

/** The same, with a note where the label contradicted the encoding that the bytes were in. */
export function relabelled(record: MarcRecord, encoding: string | undefined, builder: RecordBuilder): MarcRecord {
  const labelled = labelledUnicode(record);
  if (encoding === 'utf-8' && labelled !== record) {
    const said = isUnimarc(record)
      ? `field 100 named the character sets "${characterSetsOf(record).join('')}"`
      : 'leader/09 said MARC-8';
    builder.repaired(`${said}, but the text is UTF-8`);
  } else if (encoding === 'marc-8' && record.leader[9] === 'a' && !isUnimarc(record)) {
    builder.repaired('leader/09 said UTF-8, but the text is MARC-8');
  }
  return labelled;
}
