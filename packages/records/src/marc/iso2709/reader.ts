import type { Reader } from '../../reading/reader.ts';
import { givenEncoding } from '../encodings.ts';
import { type Frame, type Raw, rawOf, readFrames } from '../frame.ts';
import { relabelled } from '../labels.ts';
import type { MarcRecord } from '../marc-record.ts';
import type { RecordBuilder } from '../record-builder.ts';
import { rawFields } from './directory.ts';
import { decodedFields } from './encoding.ts';
import { EntryEncoding } from './entry-encoding.ts';
import { addField, checkIndicatorCount } from './fields.ts';
import { DIRECTORY_END, iso2709Frames, LEADER } from './frames.ts';

const BEGINS_WITH_LEADER = new RegExp(`^\\s*(?:${LEADER.source}\\s?\\d{3}|\\d{5}[a-z]{2}[a-z ][ a]{2}22)`);
const FIELD_AND_RECORD_END = /\x1e[ \d]{2}\x1f[a-z\d][^\0\x1e]*\x1e\x1d/;

export const iso2709Reader: Reader = {
  syntax: 'iso2709',
  recognises({ bytes, text }) {
    const raw = rawOf(bytes);
    return BEGINS_WITH_LEADER.test(text) || DIRECTORY_END.test(raw) || FIELD_AND_RECORD_END.test(raw);
  },
  read(bytes, options) {
    const entry = new EntryEncoding(iso2709Frames(bytes, options.maxRecordBytes));
    const fallback = givenEncoding(options) ?? entry;
    return readFrames(
      {
        syntax: 'iso2709',
        frames: entry.frames(),
        parse: (raw, builder, frame) => parse(raw, builder, frame, fallback),
        standalone,
      },
      options,
    );
  },
};

async function parse(
  raw: Raw,
  builder: RecordBuilder,
  frame: Frame,
  fallback: string | EntryEncoding,
): Promise<MarcRecord> {
  const undecoded = rawFields(raw, builder);
  checkIndicatorCount(raw, undecoded);
  builder.leader(raw.slice(0, 24));
  const { fields, encoding } = await decodedFields(raw, frame, undecoded, builder, fallback);
  builder.encoding = encoding ?? 'ascii';
  for (const { tag, content } of fields) addField(builder, tag, content);
  return relabelled(builder.finish(), encoding, builder);
}

/** Other programs would let a cut record swallow the next. */
function standalone(raw: Raw): Raw {
  return raw.endsWith('\x1d') ? raw : `${raw}\x1d`;
}
