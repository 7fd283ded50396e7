/*
 * Cuts an entry at each record terminator. A piece that has the length which its leader states is a record. Any other is
 * searched for further leaders, in case a terminator was lost, and then waits for the next piece, in case the terminator
 * was a stray one in the middle of a record.
 */
import type { Frame, Raw } from '../frame.ts';
import { Window } from '../window.ts';

/** Loose enough for the leaders that real systems write, and for no run of directory entries. */
export const LEADER = /[\d ]{5}[A-Za-z ][ -~]{4}[2 ]{2}\d{5}[ -~]{7}/;
export const DIRECTORY_END = /\w{3}\d{9}\x1e/;

const STARTS_WITH_LEADER = new RegExp(`^${LEADER.source}`);
const RECORD_START = new RegExp(`${LEADER.source}(?:\\w{3}\\d{9})+\\x1e`, 'g');
/** Line ends, block padding, DOS's end-of-file mark, and the byte order marks of joined files. */
const PADDING = /^[\0\t\n\r\x1a\x1d\x1e ]*(?:\xef\xbb\xbf[\n\r]*)?/;
/** Room for that padding, which does not count towards a record's size. */
const PADDING_BYTES = 4096;
const MOST_STRAY_TERMINATORS = 20;

/** Records are found by their terminators, since their stated lengths are often wrong. */
export function iso2709Frames(bytes: AsyncIterable<Uint8Array>, maxRecordBytes: number): AsyncIterable<Frame[]> {
  const window = new Window(maxRecordBytes + PADDING_BYTES);
  let frames: Frame[] = [];
  /** A piece of another length than it states, whose rest may follow. */
  let pending: Piece | undefined;
  let joins = 0;

  const emitPending = (): void => {
    if (!pending) return;
    const { raw, byte } = pending;
    frames.push({ raw: raw.length > maxRecordBytes ? undefined : raw, place: { byte } });
    [pending, joins] = [undefined, 0];
  };

  const cutAt = (end: number): void => {
    const { raw, place } = window.close(end);
    window.open(end);
    if (raw === undefined) {
      emitPending();
      frames.push({ raw, place: { byte: place.byte } });
      return;
    }
    for (const piece of recordsIn(raw, place.byte)) {
      if (pending && joins < MOST_STRAY_TERMINATORS && isRestOf(pending.raw, piece.raw)) {
        joins += 1;
        pending = { raw: pending.raw + piece.raw, byte: pending.byte };
        continue;
      }
      emitPending();
      pending = piece;
      if (hasStatedLength(piece.raw)) emitPending();
    }
  };

  window.open(0);
  return window.slide(bytes, () => {
    frames = [];
    const { raw } = window;
    for (let end = raw.indexOf('\x1d', window.at); end >= 0; end = raw.indexOf('\x1d', end + 1)) cutAt(end + 1);
    window.at = raw.length;
    if (window.ended) {
      cutAt(raw.length);
      emitPending();
    }
    return frames;
  });
}

interface Piece {
  readonly raw: Raw;
  readonly byte: number;
}

function hasStatedLength(raw: Raw): boolean {
  return raw.startsWith(String(raw.length).padStart(5, '0'));
}

/** More than one where a record has lost its end, and the next follows at once. */
function recordsIn(raw: Raw, byte: number): Piece[] {
  if (hasStatedLength(raw) && !hasMisplacedEnd(raw)) return [{ raw, byte }];
  const starts = [0, ...[...raw.matchAll(RECORD_START)].map((match) => match.index)];
  return starts.flatMap((start, index) => {
    const padded = raw.slice(start, starts[index + 1]);
    const padding = STARTS_WITH_LEADER.test(padded) ? 0 : (PADDING.exec(padded)?.[0].length ?? 0);
    const next = starts[index + 1];
    // A stray byte or two before a leader is no record, unless it is how a record that was cut at once would begin.
    const isStray =
      next !== undefined &&
      padded.length - padding < 5 &&
      !(padded[padding] === '0' && hasStatedLength(raw.slice(next)));
    return padding === padded.length || isStray ? [] : [{ raw: padded.slice(padding), byte: byte + start + padding }];
  });
}

/** A cut record and the next can add up to the stated length by chance, but then its last field is elsewhere. */
function hasMisplacedEnd(raw: Raw): boolean {
  const base = raw.indexOf('\x1e') + 1;
  return base + Number(raw.slice(base - 6, base - 1)) !== raw.lastIndexOf('\x1e', raw.length - 3) + 1;
}

/** Whether a stray terminator has cut one record in two. */
function isRestOf(first: Raw, second: Raw): boolean {
  if (STARTS_WITH_LEADER.test(second) || !first.endsWith('\x1d')) return false;
  if (!first.endsWith('\x1e\x1d')) return true;
  return !DIRECTORY_END.test(second) && first.length + second.length <= Number(first.slice(0, 5)) + 1;
}
