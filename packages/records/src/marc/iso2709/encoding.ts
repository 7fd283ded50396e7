import { isUtf8 } from 'node:buffer';
import { type Decode, type LibraryEncoding, loadDecoder, NAME_THE_ENCODING } from '../encodings.ts';
import type { Frame, Raw } from '../frame.ts';
import { statedId } from '../identity.ts';
import { loadMarc8, type Marc8 } from '../marc8/decode.ts';
import { cannotBeMarc8, doubtfulWord } from '../marc8/evidence.ts';
import { BadRecord, quoted, type RecordBuilder } from '../record-builder.ts';
import type { RawField } from './directory.ts';
import { type EntryEncoding, voteOf } from './entry-encoding.ts';
import { undecodedRecord } from './fields.ts';

export interface TextField {
  readonly tag: string;
  readonly content: string;
}

interface Decoded {
  readonly fields: TextField[];
  /** What the bytes were in, unless they are plain ASCII. */
  readonly encoding?: string;
}

const NOT_ASCII = /[\x80-\xff]/;
const NAMES: Readonly<Record<string, string>> = { 'marc-8': 'MARC-8', iso5426: 'ISO 5426' };

/**
 * Labels are often wrong, and no other text is valid UTF-8 by chance, so a record that is valid UTF-8 is read as that.
 * Any other is in the encoding that the user gave, or else in that of its entry.
 */
export function decodedFields(
  raw: Raw,
  frame: Frame,
  fields: RawField[],
  builder: RecordBuilder,
  fallback: string | EntryEncoding,
): Decoded | Promise<Decoded> {
  const hasEscapes = raw.includes('\x1b');
  if (!NOT_ASCII.test(raw)) {
    if (hasEscapes) return fromOther(raw, frame, fields, builder, fallback);
    return raw[9] !== 'a' && raw.includes('&#x') ? fromEncoding('marc-8', fields, builder) : { fields };
  }
  if (!isUtf8(Buffer.from(raw, 'latin1'))) return fromOther(raw, frame, fields, builder, fallback);
  return hasEscapes ? fromHalfConverted(fields, builder) : { fields: fields.map(fromUtf8), encoding: 'utf-8' };
}

function fromUtf8(field: RawField): TextField {
  if (!NOT_ASCII.test(field.content)) return field;
  return { tag: field.tag, content: Buffer.from(field.content, 'latin1').toString() };
}

/** Some converters to UTF-8 leave the escape sequences of MARC-8 as they are. */
async function fromHalfConverted(fields: RawField[], builder: RecordBuilder): Promise<Decoded> {
  const decode = await loadDecoder('marc-8');
  const decoded = fields.map((field) => {
    if (!field.content.includes('\x1b') || NOT_ASCII.test(field.content)) return fromUtf8(field);
    builder.repaired(`field ${field.tag} was left in MARC-8`);
    return decodedField(decode, field, builder);
  });
  return { fields: decoded, encoding: 'utf-8' };
}

async function fromOther(
  raw: Raw,
  frame: Frame,
  fields: RawField[],
  builder: RecordBuilder,
  fallback: string | EntryEncoding,
): Promise<Decoded> {
  try {
    if (typeof fallback === 'string') return await fromEncoding(fallback, fields, builder);
    const marc8 = await loadMarc8();
    const [ofEntry, own] = [await fallback.decide(frame, marc8), voteOf(raw, marc8)];
    // Escape sequences leave no doubt, and neither does UNIMARC that shows ISO 5426 in a file of MARC-8.
    const isCertain = own === 'marc-8' ? raw.includes('\x1b') : own === 'iso5426' && ofEntry === 'marc-8';
    const encoding = isCertain && own !== 'named' ? own : ofEntry;
    if (encoding === undefined || encoding === 'other') {
      const likeliest = own === 'iso5426' || own === 'named' ? 'iso5426' : 'marc-8';
      await fromEncoding(likeliest, fields, builder);
      const cause = encoding ? 'the file does not show one encoding' : 'no other record tells which is meant';
      throw new BadRecord(`the text is not UTF-8, and ${doubt(raw, likeliest, marc8)}; ${cause}`);
    }
    const decoded = await fromEncoding(encoding, fields, builder);
    if (own === encoding) return decoded;
    if (encoding === 'marc-8' ? cannotBeMarc8(raw) : own === 'marc-8') {
      throw new BadRecord(`the text is not UTF-8, and ${doubt(raw, encoding, marc8)}`);
    }
    builder.note(
      'doubtful-encoding',
      `it was read as ${NAMES[encoding]}, like its file: ${doubt(raw, encoding, marc8)}`,
    );
    return decoded;
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
    const id = statedId(undecodedRecord(raw, fields));
    throw new BadRecord(`${error.message}: ${NAME_THE_ENCODING}`, /[^ -~]/.test(id ?? '') ? undefined : id);
  }
}

function doubt(raw: Raw, encoding: LibraryEncoding, marc8: Marc8): string {
  const word = doubtfulWord(raw, encoding);
  const reading = marc8.decode(`${word} `, 'a word', undefined, encoding).trimEnd();
  return `${quoted(reading)} in ${NAMES[encoding]} is ${quoted(word)} in Latin-1`;
}

async function fromEncoding(encoding: string, fields: RawField[], builder: RecordBuilder): Promise<Decoded> {
  const decode = await loadDecoder(encoding);
  try {
    return { fields: fields.map((field) => decodedField(decode, field, builder)), encoding };
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
    const other = encoding === 'utf-8' ? '' : `, and cannot be read as ${NAMES[encoding] ?? encoding}`;
    throw new BadRecord(`the text is not UTF-8${other} (${error.message})`);
  }
}

/** Each subfield starts in the default character sets, and its code is never part of its text. */
function decodedField(decode: Decode, { tag, content }: RawField, builder: RecordBuilder): TextField {
  const [start = '', ...subfields] = content.split('\x1f');
  const text = (raw: Raw): string => decode(raw, `field ${tag}`, (what) => builder.repaired(what));
  let decoded = text(start);
  for (const [index, subfield] of subfields.entries()) {
    if (index > 0 && subfield.startsWith('\x1b')) {
      builder.repaired(`a subfield delimiter with no code was dropped from field ${tag}`);
      decoded += text(subfield);
    } else {
      decoded += `\x1f${text(subfield.charAt(0))}${text(subfield.slice(1))}`;
    }
  }
  return { tag, content: decoded };
}
