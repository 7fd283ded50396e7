import type { Reader } from '../../reading/reader.ts';
import { utf8Of } from '../../reading/text.ts';
import { BadRecord, type RecordBuilder } from '../record-builder.ts';
import { readTextFrames } from '../text-frames.ts';
import { addJsonRecord } from './fields.ts';
import { ASIDES, jsonFrames } from './frames.ts';

const JSON_START = /^[[{]*.?[[{]*(?:\{|.?"\w+":)/;
const MARC_MEMBER =
  /"leader"\s*:\s*"(?:\d{5}|[^"]{10}22)|"ind1"\s*:\s*"[^"]?"|"(?:fields|controlfields?)"\s*:\s*\[\s*\{\s*"(?:tag"\s*:\s*")?00\d"/;
/** Without one it is another form of MARC in JSON, which is one rejection and not one for each record. */
const LIST_OF_FIELDS = /"(?:fields|(?:control|data)_?[fF]ields?)"\s*:\s*\[/;

export const marcJsonReader: Reader = {
  syntax: 'marc-json',
  recognises: ({ text }) =>
    JSON_START.test(text.slice(0, 1000).replace(ASIDES, '').replace(/\s/g, '')) &&
    MARC_MEMBER.test(text) &&
    LIST_OF_FIELDS.test(text) &&
    !text.includes('"@context":'),
  read: (bytes, options) =>
    readTextFrames({ syntax: 'marc-json', frames: jsonFrames(utf8Of(bytes), options.maxRecordBytes), parse }, options),
};

function parse(text: string, builder: RecordBuilder): void {
  addJsonRecord(builder, jsonValue(text));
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
