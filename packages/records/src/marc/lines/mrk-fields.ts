import { addDataField } from '../field-start.ts';
import type { Marc8 } from '../marc8/decode.ts';
import { BadRecord, quoted, type RecordBuilder } from '../record-builder.ts';
import { withoutMnemonics } from './mnemonics.ts';

const LINE = /^[\s\p{Cf}]*=(...)(?: {2}| ?$)(.*)$/su;
const RUN_TOGETHER = /=LDR {2}\d{5}/;
/** A field or leader that has lost a character must not pass for the rest of the field before it. */
const DAMAGED_LINE = /^\s*=\S|^.{0,2}\d{2,3} {2}|^.{0,2}\w{2,3}\s+[\d\\ ]{2}\$|LDR |\d{5}[a-z]{2}.{3}22/;
/** Local systems use signs such as "=" and "?" as codes, but never a blank or the punctuation that follows a word. */
const DELIMITER = /\$(?![\s$.,;:)\]/'"-]|$)/;
/** The fields in which a price is likelier than a subfield with a digit for its code. */
const MAY_NAME_PRICES = /^(?:020|037|24[056]|490|50[05]|520)$/;
const BEFORE_PRICE = /(?:^c|[ (]|\b(?:US|U\.S\.|CAN?|AU?|NZ|HK|[CRS]))$/;
const PRICE = /^(?!0\d)\d(?:[\d.,]{0,15}\d(?![\w\\-]|\.\w)|\.$|[.,]? \S)/;

interface FieldLine {
  readonly tag: string;
  content: string;
}

/** `marc8` may be left out for text that has no mnemonic for a MARC-8 code. */
export function addMrkRecord(
  text: string,
  builder: RecordBuilder,
  lineNumbers: readonly number[],
  marc8: Marc8 | undefined,
): void {
  let saysMarc8 = false;
  for (const { tag, content } of fieldLines(text, builder, lineNumbers)) {
    const decoded = (piece: string): string => withoutMnemonics(piece, tag, builder, marc8, saysMarc8);
    if (tag === 'LDR' || tag === '000') {
      saysMarc8 = content[9] !== 'a';
      builder.leader(blanked(content));
    } else if (isControlField({ tag, content })) {
      builder.controlField(tag, decoded(blanked(content)));
    } else {
      const [start = '', ...pieces] = piecesOf(tag, content, builder);
      // Catmandu writes a blank with the other slash.
      const indicators = blanked(start.slice(0, 2)).replaceAll('/', ' ');
      const subfields = pieces.map((piece) => ({ code: piece.charAt(0), value: decoded(piece.slice(1)) }));
      const rest = /^\p{Cf}/u.test(start) ? blanked(start.slice(2)) : decoded(start.slice(2));
      addDataField(builder, tag, indicators + rest, subfields);
    }
  }
}

/** Editors and e-mail programs wrap long lines, mostly at a space, which they may drop. */
function fieldLines(text: string, builder: RecordBuilder, lineNumbers: readonly number[]): FieldLine[] {
  const fields: FieldLine[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    const [, tag, content = ''] = LINE.exec(line) ?? [];
    const last = fields.at(-1);
    if (tag !== undefined && !RUN_TOGETHER.test(content)) fields.push({ tag, content });
    else if (last && !isControlField(last) && !DAMAGED_LINE.test(line)) {
      const rest = line.trimStart();
      const isGapless = /^\$\w/.test(rest) || /\s$|:\/\/[^\s$]*$/.test(last.content.slice(-2000));
      last.content += isGapless ? rest : ` ${rest}`;
      builder.repaired(`the lines of field ${last.tag} were joined`);
    } else {
      throw new BadRecord(`line ${lineNumbers[index]} is ${quoted(line)}: expected one like "=245  10$aTitle"`);
    }
  }
  return fields;
}

function isControlField({ tag, content }: FieldLine): boolean {
  return content[2] !== '$' && (tag.startsWith('00') || /\D/.test(tag));
}

/** What stands before the first subfield, and then each subfield with its code. People type "$" for `{dollar}`. */
function piecesOf(tag: string, content: string, builder: RecordBuilder): string[] {
  // Where blanks are typed around every code, a blank before a digit shows nothing.
  const mayNamePrices = MAY_NAME_PRICES.test(tag) && !/^[^$]*\$. /.test(content);
  const pieces: string[] = [];
  for (const piece of content.split(DELIMITER)) {
    const before = pieces.length > 1 ? pieces.at(-1) : undefined;
    const isPrice = mayNamePrices && before !== undefined && PRICE.test(piece) && BEFORE_PRICE.test(before.slice(-6));
    if (isPrice) pieces[pieces.length - 1] = `${before}$${piece}`;
    else pieces.push(piece);
  }
  if (pieces.some((piece) => piece.includes('$'))) builder.repaired(`a "$" in field ${tag} was read as text`);
  return pieces;
}

function blanked(text: string): string {
  return text.replaceAll('\\', ' ');
}
