import type { Reader } from '../../reading/reader.ts';
import { utf8Of } from '../../reading/text.ts';
import { type Raw, readFrames, utf8Text } from '../frame.ts';
import { BadRecord, type RecordBuilder } from '../record-builder.ts';
import { addJsonRecord } from './fields.ts';
import { ASIDES, jsonFrames } from './frames.ts';

const JSON_START = /^[[{]*.?[[{]*(?:\{|.?"\w+":)/;
const MARC_MEMBER =
  /"leader"\s*:\s*"(?:\d{5}|[^"]{10}22)|"ind1"\s*:\s*"[^"]?"|"fields"\s*:\s*\[\s*\{\s*"(?:tag"\s*:\s*")?00\d"/;

export const marcJsonReader: Reader = {
  syntax: 'marc-json',
  recognises: ({ text }) =>
    JSON_START.test(text.slice(0, 1000).replace(ASIDES, '').replace(/\s/g, '')) &&
    MARC_MEMBER.test(text) &&
    !text.includes('"@context":'),
  read: (bytes, options) =>
    readFrames({ syntax: 'marc-json', frames: jsonFrames(utf8Of(bytes), options.maxRecordBytes), parse }, options),
};

function parse(raw: Raw, builder: RecordBuilder): void {
  addJsonRecord(builder, jsonValue(utf8Text(raw)));
}

function jsonValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = JSON.stringify((error as Error).message.replace(' in JSON', ''))
      .slice(1, -1)
      .replaceAll('\\"', '"');
    throw new BadRecord(`the record is not valid JSON: ${cause}`);
  }
}
