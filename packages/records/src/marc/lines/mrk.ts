import type { Reader } from '../../reading/reader.ts';
import { utf8Of } from '../../reading/text.ts';
import { type Raw, readFrames, utf8Text } from '../frame.ts';
import { labelledUnicode } from '../marc-record.ts';
import { loadMarc8 } from '../marc8/decode.ts';
import { BadRecord, quoted, type RecordBuilder } from '../record-builder.ts';
import { type Boundaries, beginsWithLines, type LineFrame, lineFrames } from './frames.ts';
import { withoutMnemonics } from './mnemonics.ts';

const LINE = /^=(...)(?: {2}| ?$)(.*)$/s;
const ANY_LINE = /^=(?:LDR|\d{3}) {2}/;
/** These two also match a damaged line. */
const FIELD_LINE = /^=(?!L?D?R? )\w{3} |^.?\d{2,3} {2}/;
const LEADER_LINE = /^=(?:LDR|000)|^.{0,3}LDR |^.{0,8}\d{5}[a-z]{2}[a-z \\][a \\]{2}22/;
const RUN_TOGETHER = /=LDR {2}\d{5}/;
const BLANK = /^[ \t\x1a]*$/;

export const mrkReader: Reader = {
  syntax: 'mrk',
  recognises: ({ text }) => beginsWithLines(text, ANY_LINE),
  read(bytes, options) {
    const frames = lineFrames(utf8Of(bytes), options.maxRecordBytes, boundaries(), (raw) => BLANK.test(raw));
    return readFrames({ syntax: 'mrk', frames, parse }, options);
  },
};

/** A blank line alone does not end a record: one that slipped in would have the first half loaded as if it were all. */
function boundaries(): Boundaries {
  let hasLeader = false;
  let lastTag = '';
  return ({ raw, followsBlank }) => {
    const isLeader = LEADER_LINE.test(raw);
    const tag = /^=(\d{3})/.exec(raw)?.[1];
    const startsOver =
      tag === undefined ? !FIELD_LINE.test(raw) : tag.startsWith('00') && tag < lastTag && lastTag >= '010';
    const isWhole = raw.startsWith('=LDR  ');
    const begins = isLeader ? followsBlank || (lastTag === '' ? isWhole : hasLeader) : followsBlank && startsOver;
    if (begins) [hasLeader, lastTag] = [false, ''];
    hasLeader ||= isLeader;
    lastTag = tag ?? lastTag;
    return begins;
  };
}

async function parse(raw: Raw, builder: RecordBuilder, { lineNumbers }: LineFrame): Promise<void> {
  const marc8 = await loadMarc8();
  let saysMarc8 = false;
  for (const [index, line] of utf8Text(raw).split('\n').entries()) {
    const [, tag, content = ''] = LINE.exec(line) ?? [];
    if (tag === undefined || RUN_TOGETHER.test(content)) {
      throw new BadRecord(`line ${lineNumbers[index]} is ${quoted(line)}: expected one like "=245  10$aTitle"`);
    }
    const decoded = (text: string): string => withoutMnemonics(text, tag, marc8, saysMarc8);
    if (tag === 'LDR' || tag === '000') {
      saysMarc8 = content[9] !== 'a';
      builder.leader(content.length < 24 ? content : labelledUnicode(blanked(content)));
    } else if (content[2] !== '$' && (tag.startsWith('00') || /\D/.test(tag))) {
      builder.controlField(tag, decoded(blanked(content)));
    } else {
      // Catmandu writes a blank with the other slash.
      const [ind1 = '', ind2 = ''] = blanked(content.slice(0, 2)).replaceAll('/', ' ');
      const [before, ...subfields] = content.slice(2).split('$');
      if (before || `${ind1}${ind2}`.includes('$')) {
        throw new BadRecord(
          `field ${tag} begins ${quoted(content)}: expected two indicators and a subfield, like "1\\$a"`,
        );
      }
      builder.dataField(
        tag,
        ind1,
        ind2,
        subfields.map((text) => ({ code: text.charAt(0), value: decoded(text.slice(1)) })),
      );
    }
  }
}

function blanked(text: string): string {
  return text.replaceAll('\\', ' ');
}
