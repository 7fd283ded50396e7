import type { Parsed, ReadOptions } from '../../reading/parsed.ts';
import { utf8Of } from '../../reading/text.ts';
import { parse } from '../parsing.ts';
import { Lines } from './lines.ts';

const LINE_FEED = 0x0a;

/**
 * Reads N-Triples and N-Quads, in which a bad line hides no other. A bad line gets the record of its subject rejected.
 * If the entry turns out to go on as Turtle, the rest is read as Turtle.
 */
export async function* readNTriples(source: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncGenerator<Parsed> {
  const lines = new Lines(options);
  const pieces = utf8Of(source);
  let unread: Uint8Array[] = [];
  let size = 0;
  let isSkipping = false;
  for (let ended = false; !ended && !lines.metTurtle; ) {
    const next = await pieces.next();
    ended = next.done === true;
    let piece: Uint8Array = ended ? Buffer.of(LINE_FEED) : next.value;
    const lineEnd = piece.indexOf(LINE_FEED);
    if (isSkipping && lineEnd < 0) continue;
    if (isSkipping) piece = piece.subarray(lineEnd + 1);
    isSkipping = false;
    unread.push(piece);
    size += piece.length;
    if (lineEnd >= 0) {
      const bytes = Buffer.concat(unread);
      const rest = bytes.subarray(lines.add(bytes, ended));
      [unread, size] = [[rest], rest.length];
      yield* lines.take();
    }
    if (size > options.maxRecordBytes && !lines.metTurtle) {
      lines.addOverlong(unread);
      isSkipping = !lines.metTurtle;
      if (isSkipping) [unread, size] = [[], 0];
    }
  }
  yield* lines.end();

  async function* rest(): AsyncGenerator<Uint8Array> {
    yield* unread;
    yield* pieces;
  }
  if (size > 0) yield* parse(rest(), 'turtle', lines.parser('Turtle'));
}
