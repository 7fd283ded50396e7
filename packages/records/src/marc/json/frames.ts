import type { Frame, Raw } from '../frame.ts';
import { Window } from '../window.ts';

const STRING = '"[^"\\\\\\n]*(?:\\\\.[^"\\\\\\n]*)*"';
const OTHER_MEMBER = `${STRING}\\s*:\\s*(?:${STRING}|[\\w.+-]+|\\{[^{}]*\\}|\\[[^[\\]{}]*\\])\\s*,\\s*`;
/** No string can hold this, so it is found also where a lost quote or bracket has upset everything before it. */
const RECORD_START = new RegExp(
  `\\{\\s*(?:${OTHER_MEMBER}){0,20}?"(leader|fields|(?:control|data)_?[fF]ields?)"\\s*:`,
  'g',
);
const LONGEST_START = 4096;
const STRING_OR_BRACE = new RegExp(`${STRING}|[{}]`, 'g');
const MARC_KEY = /leader|[fF]ields|(?:control|data)field|"ind[12]"/;
/** Lines that people put around JSON, though it has no comments. */
export const ASIDES = /^[ \t]*(?:\/\/|\/\*|#|```)[^\n{]*$/gm;
const PUNCTUATION = ' \t\r\n,[]\x1a\x1e';
/** What stands before, between or after the records in a wrapper such as `{"total": 2, "records": […]}`. */
const WRAPPER = /^\s*(?:[\]}]|,\s*"[^"]*"\s*:)|^[\s[]*\{.*[:[]\s*$/s;

/** Finds records as one object, in an array, one after another, or in a wrapper. */
export function jsonFrames(bytes: AsyncIterable<Uint8Array>, maxRecordBytes: number): AsyncIterable<Frame[]> {
  const window = new Window(maxRecordBytes + LONGEST_START);
  let isArray: boolean | undefined;
  let firstKey: string | undefined;
  window.open(0);

  return window.slide(bytes, () => {
    const frames: Frame[] = [];
    const take = (end: number, isBeforeRecord: boolean): Raw | undefined => {
      const { raw, place } = window.close(end);
      window.open(end);
      isArray ??= raw?.trimStart().startsWith('[');
      if (raw === undefined) frames.push({ raw, place: { line: place.line } });
      for (const frame of raw === undefined ? [] : framesIn(raw, place.line, maxRecordBytes)) {
        // One stray character is no record, though at the end it can be the start of one.
        if (!isBeforeRecord || frame.raw?.length !== 1) frames.push(frame);
      }
      return raw;
    };

    RECORD_START.lastIndex = window.at;
    for (const match of window.raw.matchAll(RECORD_START)) {
      // A stray brace before a record's second key starts nothing.
      const isSecondKey =
        firstKey === 'leader' && match[1] !== 'leader' && window.frameTo(match.index)?.includes('[') === false;
      if (!isSecondKey) {
        take(match.index, true);
        firstKey = match[1];
      }
      window.at = match.index + match[0].length;
    }
    window.at = Math.max(window.at, window.raw.length - LONGEST_START);
    if (!window.ended) return frames;

    const last = take(window.raw.length, false);
    if (isArray && last !== undefined && isCutBetweenRecords(last)) {
      const flaw = 'the file ends before the "]" of its array, so records may be missing from here on';
      frames.push({ raw: undefined, flaw, place: { line: window.lineAt(window.raw.length) } });
    }
    return frames;
  });
}

/** A stretch from one record's start to the next: that record, and whatever has lost its own start. */
function framesIn(stretch: Raw, firstLine: number, maxRecordBytes: number): Frame[] {
  const end = objectEnd(stretch);
  const rest = stretch.slice(end).replace(ASIDES, '');
  const isWrapper = WRAPPER.test(rest) && !MARC_KEY.test(rest);
  let line = firstLine;
  return [stretch.slice(0, end), ...(isWrapper ? [] : rest.split(/(?<=\n)(?=\{")/))].flatMap((piece) => {
    const [start, stop] = unpunctuated(piece);
    const place = { line: line + linesIn(piece.slice(0, start)) };
    line += linesIn(piece);
    return start >= stop ? [] : [{ raw: stop - start > maxRecordBytes ? undefined : piece.slice(start, stop), place }];
  });
}

/** Where the record that begins the stretch ends; 0 if it is damaged, and so has no clear end. */
function objectEnd(stretch: Raw): number {
  if (!stretch.startsWith('{')) return 0;
  let depth = 0;
  for (const { 0: token, index } of stretch.matchAll(STRING_OR_BRACE)) {
    depth += token === '{' ? 1 : token === '}' ? -1 : 0;
    if (depth > 0) continue;
    const object = stretch.slice(0, index + 1);
    return !/[^\s,\]]/.test(stretch.slice(index + 1)) || isWhole(object) ? object.length : 0;
  }
  return 0;
}

/** A brace too many ends an object early, and its other half must not count as a second record. */
function isWhole(object: Raw): boolean {
  try {
    const value = JSON.parse(object);
    return 'leader' in value && Object.keys(value).some((key) => /fields?$/i.test(key));
  } catch {
    return false;
  }
}

function isCutBetweenRecords(last: Raw): boolean {
  const end = objectEnd(last);
  return end > 0 && /^[\s,]*$/.test(last.slice(end));
}

function unpunctuated(piece: Raw): [start: number, stop: number] {
  let [start, stop] = [0, piece.length];
  while (start < stop && PUNCTUATION.includes(piece.charAt(start))) start += 1;
  while (start < stop && PUNCTUATION.includes(piece.charAt(stop - 1))) stop -= 1;
  return [start, stop];
}

function linesIn(raw: Raw): number {
  return raw.split('\n').length - 1;
}
