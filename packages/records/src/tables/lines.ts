import { isUtf8 } from 'node:buffer';
import { givenEncoding, loadDecoder } from '../marc/encodings.ts';
import { BadRecord } from '../marc/record-builder.ts';
import { sizeLimit } from '../reading/limits.ts';
import type { ReadOptions } from '../reading/parsed.ts';
import { UndecodableText, utf8Of } from '../reading/text.ts';

export interface Line {
  /** From 1. */
  readonly number: number;
  readonly text: string;
  /** It is neither UTF-8 nor in the encoding that was named, so `text` has one character for each byte. */
  readonly isGarbled: boolean;
  /** The entry ends here with no line break. */
  readonly isUnended: boolean;
}

export const LINE_BREAK = /\r\n?|\n/;

/** Each line is decoded on its own, so a bad byte costs just its row. */
export async function* linesOf(bytes: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncGenerator<Line, void> {
  const decode = await decoderFor(options);
  let [number, rest, endedInReturn] = [0, '', false];
  const lineOf = (raw: string, isUnended: boolean): Line => {
    const text = decode(raw);
    return { number: ++number, text: text ?? raw, isGarbled: text === undefined, isUnended };
  };
  for await (const piece of utf8Of(bytes)) {
    if (piece.length === 0) continue;
    const raw = Buffer.from(piece).toString('latin1');
    const [first = '', ...others] = raw.slice(endedInReturn && raw[0] === '\n' ? 1 : 0).split(LINE_BREAK);
    endedInReturn = raw.endsWith('\r');
    rest += first;
    if (rest.length > options.maxRecordBytes)
      throw new UndecodableText(`line ${number + 1} is longer than ${sizeLimit(options.maxRecordBytes)}`);
    for (const next of others) {
      yield lineOf(rest, false);
      rest = next;
    }
  }
  if (rest !== '') yield lineOf(rest, true);
}

async function decoderFor(options: ReadOptions): Promise<(raw: string) => string | undefined> {
  const encoding = givenEncoding(options);
  const decode = encoding === undefined ? undefined : await loadDecoder(encoding);
  return (raw) => {
    const bytes = Buffer.from(raw, 'latin1');
    if (isUtf8(bytes)) return bytes.toString();
    try {
      return decode?.(raw, 'the row');
    } catch (error) {
      if (error instanceof BadRecord) return undefined;
      throw error;
    }
  };
}
