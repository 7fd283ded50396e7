import type { Reader } from '../../reading/reader.ts';
import { utf8Of } from '../../reading/text.ts';
import { loadMarc8 } from '../marc8/decode.ts';
import { readTextFrames } from '../text-frames.ts';
import { type Boundaries, beginsWithLines, type LineFrame, lineFrames } from './frames.ts';
import { addMrkRecord } from './mrk-fields.ts';

const ANY_LINE = /^=(?:LDR|\d{3}) {2}/;
/** These two also match a damaged line. */
const FIELD_LINE = /^=(?!L?D?R? )\w{3} |^.?\d{2,3} {2}/;
const LEADER_LINE = /^=(?:LDR|000)|^.{0,3}LDR |^.{0,8}\d{5}[a-z]{2}[a-z \\][a \\]{2}22/;
const BLANK = /^[ \t\x1a]*$/;

export const mrkReader: Reader = {
  syntax: 'mrk',
  recognises: ({ text }) => beginsWithLines(text, ANY_LINE),
  async *read(bytes, options) {
    const marc8 = await loadMarc8();
    const frames = lineFrames(utf8Of(bytes), options.maxRecordBytes, boundaries(), (raw) => BLANK.test(raw));
    yield* readTextFrames<LineFrame>(
      {
        syntax: 'mrk',
        frames,
        parse: (text, builder, { lineNumbers }) => addMrkRecord(text, builder, lineNumbers, marc8),
      },
      options,
    );
  },
};

/** A blank line alone does not end a record: one that slipped in would have the first half loaded as if it were all. */
function boundaries(): Boundaries {
  let hasLeader = false;
  let lastTag = '';
  return ({ raw, followsBlank }, next) => {
    const isLeader = LEADER_LINE.test(raw);
    const tag = /^=(\d{3})/.exec(raw)?.[1];
    // Such a line is the second paragraph of a field.
    const isAmongFields = /^=(?!00)\d{3}/.test(next?.raw ?? '') && lastTag >= '010';
    const startsOver =
      tag === undefined
        ? !FIELD_LINE.test(raw) && !isAmongFields
        : tag.startsWith('00') && tag < lastTag && lastTag >= '010';
    const isWhole = raw.startsWith('=LDR  ');
    const begins = isLeader ? followsBlank || (lastTag === '' ? isWhole : hasLeader) : followsBlank && startsOver;
    if (begins) [hasLeader, lastTag] = [false, ''];
    hasLeader ||= isLeader;
    lastTag = tag ?? lastTag;
    return begins;
  };
}
