import { isUtf8 } from 'node:buffer';
import type { Raw } from '../frame.ts';
import { statedId } from '../identity.ts';
import { loadMarc8, type Marc8 } from '../marc8/decode.ts';
import { weigh } from '../marc8/evidence.ts';
import { BadRecord, type RecordBuilder } from '../record-builder.ts';
import type { RawField } from './directory.ts';
import type { EntryEvidence } from './entry-evidence.ts';

export interface TextField {
  readonly tag: string;
  readonly content: string;
}

const NOT_ASCII = /[\x80-\xff]/;
const ADVICE = 'if it is in another encoding, convert it with yaz-marcdump -f ENCODING -t UTF-8 -l 9=97 -o marc';

/** Decodes a record as UTF-8 or MARC-8. Leader/09 is often wrong, so the bytes have their say too. */
export function decodedFields(
  raw: Raw,
  fields: RawField[],
  builder: RecordBuilder,
  evidence: EntryEvidence,
): TextField[] | Promise<TextField[]> {
  const saysUnicode = raw[9] === 'a';
  const hasEscapes = raw.includes('\x1b');
  if (!NOT_ASCII.test(raw)) {
    return hasEscapes || (!saysUnicode && raw.includes('&#x'))
      ? fromMarc8(fields, saysUnicode, builder, evidence)
      : fields;
  }
  if (!isUtf8(Buffer.from(raw, 'latin1'))) return fromMarc8(fields, saysUnicode, builder, evidence);
  if (!saysUnicode) builder.repaired('leader/09 said MARC-8, but the text is UTF-8');
  return hasEscapes ? fromHalfConverted(fields, builder) : fields.map(fromUtf8);
}

function fromUtf8(field: RawField): TextField {
  if (!NOT_ASCII.test(field.content)) return field;
  return { tag: field.tag, content: Buffer.from(field.content, 'latin1').toString() };
}

/** Some converters to UTF-8 leave the escape sequences of MARC-8 as they are. */
async function fromHalfConverted(fields: RawField[], builder: RecordBuilder): Promise<TextField[]> {
  const marc8 = await loadMarc8();
  return fields.map((field) => {
    if (!field.content.includes('\x1b') || NOT_ASCII.test(field.content)) return fromUtf8(field);
    builder.repaired(`field ${field.tag} was left in MARC-8`);
    return marc8Field(marc8, field, builder);
  });
}

async function fromMarc8(
  fields: RawField[],
  saysUnicode: boolean,
  builder: RecordBuilder,
  evidence: EntryEvidence,
): Promise<TextField[]> {
  const marc8 = await loadMarc8();
  try {
    const decoded = fields.map((field) => marc8Field(marc8, field, builder));
    const verdict = weigh(fields.map(({ content }) => content).join('\x1e'), marc8, !saysUnicode);
    if (verdict.kind === 'marc8') evidence.count(verdict);
    if (verdict.kind === 'other') throw new BadRecord(verdict.doubt);
    if (verdict.kind === 'either') {
      const lead = evidence.lead(marc8);
      if (lead < 0) throw new BadRecord(`${verdict.doubt}, and other records of this file are not MARC-8`);
      if (lead === 0 && verdict.leansToLatin1)
        throw new BadRecord(`${verdict.doubt}, and no other record tells which is meant`);
    }
    if (saysUnicode) builder.repaired('leader/09 said UTF-8, but the text is MARC-8');
    return decoded;
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
    evidence.count({ kind: 'other' });
    const id = statedId({ fields: fields.map(({ tag, content }) => ({ tag, value: content })) });
    const reason = `the text is not UTF-8, and cannot be read as MARC-8 (${error.message}): ${ADVICE}`;
    throw new BadRecord(reason, /[^ -~]/.test(id ?? '') ? undefined : id);
  }
}

/** Each subfield starts in the default character sets, and its code is never part of its text. */
function marc8Field(marc8: Marc8, { tag, content }: RawField, builder: RecordBuilder): TextField {
  const [start = '', ...subfields] = content.split('\x1f');
  const decode = (raw: Raw): string => marc8.decode(raw, tag, (what) => builder.repaired(what));
  let decoded = decode(start);
  for (const [index, subfield] of subfields.entries()) {
    if (index > 0 && subfield.startsWith('\x1b')) {
      builder.repaired(`a subfield delimiter with no code was dropped from field ${tag}`);
      decoded += decode(subfield);
    } else {
      // A byte over 7F is no code; U+FFFD has the record rejected for that.
      decoded += `\x1f${subfield.charAt(0).replace(NOT_ASCII, '\ufffd')}${decode(subfield.slice(1))}`;
    }
  }
  return { tag, content: decoded };
}
