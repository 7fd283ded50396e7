import type { Reader } from '../../reading/reader.ts';
import { utf8Of } from '../../reading/text.ts';
import { addDataField } from '../field-start.ts';
import type { Subfield } from '../marc-record.ts';
import { BadRecord, quoted, type RecordBuilder } from '../record-builder.ts';
import { readTextFrames } from '../text-frames.ts';
import { alephBoundaries, systemNumber } from './aleph-boundaries.ts';
import { beginsWithLines, type LineFrame, lineFrames } from './frames.ts';

/** System number, tag, indicators, script code and content. Editors trim the space before an empty content. */
const LINE = /^(\d{9}|[1-9]\d{9,}) (...)(.)(.) [A-Z](?: (.*))?$/s;
const ANY_LINE = /^\d{9,} \w{3}.. [A-Z] /;
const RUN_TOGETHER = /\d{9} (?:\w{3}.. L \$\$|(?:FMT|LDR|00\d) {3}L )/;
/** Also the line that record-load-api takes between records. */
const BLANK = /^[ \t\x1a]*$|^0{9} 000 {3}L 0\s*$/;
/** `$$9^` goes on with the next subfield, and `$$9^^` with the same one, whose code is repeated. */
const CONTINUATION = /^\$\$9(?:\^(?=\$\$)|(\^\^)\$\$.)/;
/** Of three or more dollar signs, the last two are the delimiter. A blank is no subfield code. */
const DELIMITER = /\$\$(?![$ ])/;
/** Leader/06 for Aleph's holdings and authority records. */
const TYPE_OF_FORMAT = new Map(Object.entries({ HO: 'u', AU: 'z' }));

export const alephSequentialReader: Reader = {
  syntax: 'aleph-sequential',
  recognises: ({ text }) => beginsWithLines(text, ANY_LINE),
  read(bytes, options) {
    const frames = lineFrames(utf8Of(bytes), options.maxRecordBytes, alephBoundaries(), (raw) => BLANK.test(raw));
    return readTextFrames<LineFrame>({ syntax: 'aleph-sequential', frames, parse: addAlephRecord }, options);
  },
};

interface FieldLine {
  readonly tag: string;
  readonly ind1: string;
  readonly ind2: string;
  content: string;
}

export function addAlephRecord(
  text: string,
  builder: RecordBuilder,
  { lineNumbers }: Pick<LineFrame, 'lineNumbers'>,
): void {
  const lines = fieldLines(text, lineNumbers);
  for (const { tag, ind1, ind2, content } of lines) {
    // FMT is Aleph's own summary of the leader, and no part of the record.
    if (tag === 'FMT') continue;
    if (tag === 'LDR') builder.leader(withType(content.replaceAll('^', ' '), lines, builder));
    else if (content.startsWith('$$')) builder.dataField(tag, ind1, ind2, subfieldsOf(content));
    else if (tag.startsWith('00') || /\D/.test(tag)) builder.controlField(tag, content.replaceAll('^', ' '));
    else {
      const [before = ''] = content.split(DELIMITER, 1);
      addDataField(
        builder,
        tag,
        ind1 + ind2 + before,
        before === content ? [] : subfieldsOf(content.slice(before.length)),
      );
    }
  }
}

/** A deletion may come with next to no leader, and would then be taken for that of the book with its 001. */
function withType(leader: string, lines: readonly FieldLine[], builder: RecordBuilder): string {
  if (!/^.{6}[^a-z]/i.test(leader)) return leader;
  const format =
    lines
      .find(({ tag }) => tag === 'FMT')
      ?.content.trim()
      .toUpperCase() ?? '';
  const type = TYPE_OF_FORMAT.get(format);
  if (!type) return leader;
  builder.repaired(`leader/06 was blank, and became "${type}" for FMT ${format}`);
  return `${leader.slice(0, 6)}${type}${leader.slice(7)}`;
}

function fieldLines(text: string, lineNumbers: readonly number[]): FieldLine[] {
  const fields: FieldLine[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    const [, number, tag = '', ind1 = '', ind2 = '', content = ''] = LINE.exec(line) ?? [];
    if (number === undefined || number !== systemNumber(text) || RUN_TOGETHER.test(content)) {
      const example = `${systemNumber(text) ?? '000000001'} 24510 L $$aTitle`;
      throw new BadRecord(`line ${lineNumbers[index]} is ${quoted(line)}: expected one like "${example}"`);
    }
    const last = fields.at(-1);
    const [marker, withinSubfield] = CONTINUATION.exec(content) ?? [];
    if (marker === undefined || last?.tag !== tag || last.ind1 !== ind1 || last.ind2 !== ind2) {
      fields.push({ tag, ind1, ind2, content });
    } else {
      // Aleph cuts at a space, and leaves a caret in its place.
      last.content = last.content.replace(/\^$/, '') + (withinSubfield ? ' ' : '') + content.slice(marker.length);
    }
  }
  return fields;
}

function subfieldsOf(content: string): Subfield[] {
  return content
    .slice(2)
    .split(DELIMITER)
    .map((text) => ({ code: text.charAt(0), value: text.slice(1) }));
}
