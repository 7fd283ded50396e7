import type { Reader } from '../../reading/reader.ts';
import { type Raw, rawOf, readFrames } from '../frame.ts';
import { labelledUnicode } from '../marc-record.ts';
import type { RecordBuilder } from '../record-builder.ts';
import { rawFields } from './directory.ts';
import { decodedFields } from './encoding.ts';
import { EntryEvidence } from './entry-evidence.ts';
import { addField } from './fields.ts';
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
    const evidence = new EntryEvidence();
    const frames = iso2709Frames(evidence.sampled(bytes), options.maxRecordBytes);
    return readFrames(
      { syntax: 'iso2709', frames, parse: (raw, builder) => parse(raw, builder, evidence), standalone },
      options,
    );
  },
};

async function parse(raw: Raw, builder: RecordBuilder, evidence: EntryEvidence): Promise<void> {
  const fields = rawFields(raw, builder);
  builder.leader(labelledUnicode(raw.slice(0, 24)));
  for (const { tag, content } of await decodedFields(raw, fields, builder, evidence)) addField(builder, tag, content);
}

/** Other programs would let a cut record swallow the next. */
function standalone(raw: Raw): Raw {
  return raw.endsWith('\x1d') ? raw : `${raw}\x1d`;
}
