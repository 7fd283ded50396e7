/*
 * Cuts a file of MARC in JSON into one frame of text for each record, so that a damaged record costs no other.
 * Counting brackets from the top of the file would not do: one lost quote or bracket would upset all that follows. So
 * the file is first cut wherever a record starts, and brackets are counted only from there, to find that record's end.
 * What stands between its end and the next start is dropped if it is punctuation or part of a wrapper. Anything else
 * becomes a frame too, and is rejected when it is parsed.
 */
import { JsonScanner } from '../../reading/json-scanner.ts';
import type { Frame, Raw } from '../frame.ts';
import { Window } from '../window.ts';

const STRING = '"[^"\\\\\\n]*(?:\\\\.[^"\\\\\\n]*)*"';
const OTHER_MEMBER = `${STRING}\\s*:\\s*(?:${STRING}|[\\w.+-]+|\\{[^{}]*\\}|\\[[^[\\]{}]*\\])\\s*,\\s*`;
/** A brace and a key of MARC. No JSON string can hold this, because its quotes would be escaped. */
const RECORD_START = new RegExp(
  `\\{\\s*(?:${OTHER_MEMBER}){0,20}?"(leader|fields|(?:control|data)_?[fF]ields?)"\\s*:`,
  'g',
);
const LONGEST_START = 4096;
const BRACES = new JsonScanner('{}', { ignoresStrayQuotes: true });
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

/** A stretch runs from one record's start to the next. It holds that record, and any record whose start is damaged. */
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
  for (let index = BRACES.next(stretch, 0); index >= 0; index = BRACES.next(stretch, index + 1)) {
    depth += stretch[index] === '{' ? 1 : -1;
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
