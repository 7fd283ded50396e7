import { mostParts, tooMany } from '../../reading/limits.ts';
import { type Frame, type Raw, rawOf } from '../frame.ts';

export interface Line {
  readonly raw: Raw;
  readonly number: number;
  readonly followsBlank: boolean;
}

/** Is shown each line in turn, with the next, and says whether it begins a record. */
export type Boundaries = (line: Line, next: Line | undefined) => boolean;

export interface LineFrame extends Frame {
  readonly lineNumbers: readonly number[];
}

/** Groups the lines of a format that has one field a line. In a frame they end with LF, and none is blank. */
export async function* lineFrames(
  bytes: AsyncIterable<Uint8Array>,
  maxRecordBytes: number,
  beginsRecord: Boundaries,
  isBlank: (raw: Raw) => boolean,
): AsyncGenerator<LineFrame[]> {
  const mostLines = mostParts(maxRecordBytes);
  let frames: LineFrame[] = [];
  let group: Line[] = [];
  let size = 0;
  let waiting: Line | undefined;

  const close = (): void => {
    const lineNumbers = group.map(({ number }) => number);
    const flaw = group.length > mostLines ? `the record has ${tooMany('lines', maxRecordBytes)}` : undefined;
    const raw = flaw || size - 1 > maxRecordBytes ? undefined : group.map((line) => line.raw).join('\n');
    if (size > 0) frames.push({ raw, flaw, lineNumbers, place: { line: lineNumbers[0] } });
    [group, size] = [[], 0];
  };
  const take = (next: Line | undefined): void => {
    if (waiting) {
      if (beginsRecord(waiting, next)) close();
      if (size <= maxRecordBytes && group.length <= mostLines) group.push(waiting);
      size += waiting.raw.length + 1;
    }
    waiting = next;
  };

  let number = 0;
  let followsBlank = false;
  for await (const lines of linesOf(bytes, maxRecordBytes + 1)) {
    for (const raw of lines) {
      number += 1;
      const blank = isBlank(raw);
      if (!blank) take({ raw, number, followsBlank });
      followsBlank = blank;
    }
    yield frames;
    frames = [];
  }
  take(undefined);
  close();
  yield frames;
}

/** Line ends are LF, CRLF or CR. What a line has past `longest` may be left out. */
async function* linesOf(bytes: AsyncIterable<Uint8Array>, longest: number): AsyncGenerator<Raw[]> {
  let unfinished = '';
  let endedInCr = false;
  for await (const piece of bytes) {
    if (piece.length === 0) continue;
    const raw = rawOf(piece);
    const lines = (endedInCr && raw.startsWith('\n') ? raw.slice(1) : raw).split(/\r\n?|\n/);
    endedInCr = raw.endsWith('\r');
    lines[0] = unfinished.length > longest ? unfinished : unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    yield lines.map(withoutMark);
  }
  yield [withoutMark(unfinished)];
}

/** Files that were joined have byte order marks in the middle. */
function withoutMark(line: Raw): Raw {
  return line.startsWith('\xef\xbb\xbf') ? line.slice(3) : line;
}

/** Whether the first line is of this kind, or most of the first ten. A manual that quotes a few is still prose. */
export function beginsWithLines(text: string, pattern: RegExp): boolean {
  const lines = text.split(/[\r\n]+/, 10).filter((line) => line.trim() !== '');
  const matching = lines.filter((line) => pattern.test(line));
  return (
    matching.length > 0 && (matching[0] === lines[0] || (matching.length * 2 >= lines.length && !text.includes('```')))
  );
}
