import { isAscii } from 'node:buffer';
import { TextDecoder } from 'node:util';
import { peek } from './peek.ts';
import { HEAD_BYTES } from './reader.ts';

/** The bytes are not text in the encoding that the entry states. The message is fit to be a reason. */
export class UndecodableText extends Error {}

const DECLARED = /^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"']+)["']/;
export const DECLARATION_BYTES = 256;

/** What an entry says of itself, by a byte order mark or an XML declaration. Otherwise it is UTF-8. */
export function statedEncoding(start: Uint8Array): string {
  const text = Buffer.from(start.subarray(0, DECLARATION_BYTES)).toString('latin1');
  if (/^(\xff\xfe|[ -~]\0[ -~]\0)/.test(text)) return 'utf-16le';
  if (/^(\xfe\xff|\0[ -~]\0[ -~])/.test(text)) return 'utf-16be';
  const declared = DECLARED.exec(text)?.[1]?.toLowerCase() ?? 'utf-8';
  // A declaration that could be read byte by byte is not in UTF-16, whatever it says, and ASCII is part of UTF-8.
  return /^(utf-?(8|16)|(us-)?ascii)/.test(declared) ? 'utf-8' : declared;
}

export function unknownEncoding(declared: string): UndecodableText {
  return new UndecodableText(`the declared encoding "${declared}" is not known: save the file as UTF-8`);
}

/** Bad bytes become U+FFFD here, so this text is only good for telling the format. */
export function roughText(start: Uint8Array): string {
  const encoding = statedEncoding(start);
  return new TextDecoder(encoding.startsWith('utf-16') ? encoding : 'utf-8').decode(start, { stream: true });
}

/** An entry's text, in pieces. Throws `UndecodableText` rather than garble it. */
export async function* textOf(source: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const { start, bytes, close } = await peek(source, DECLARATION_BYTES);
  try {
    const encoding = statedEncoding(start);
    const decoder = decoderFor(encoding);
    for await (const piece of encoding.startsWith('utf-') ? bytes : refusingUtf8(bytes, encoding)) {
      const text = decoded(decoder, piece);
      if (text !== '') yield text;
    }
    decoded(decoder, undefined);
  } finally {
    await close();
  }
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw unknownEncoding(encoding);
  }
}

function decoded(decoder: TextDecoder, piece: Uint8Array | undefined): string {
  try {
    return decoder.decode(piece, { stream: piece !== undefined });
  } catch {
    throw new UndecodableText(`the text is not valid ${decoder.encoding.toUpperCase()}: save the file as UTF-8`);
  }
}

/** Programs write UTF-8 under an old declaration, and every byte of that is also valid Latin-1. */
async function* refusingUtf8(source: AsyncIterable<Uint8Array>, declared: string): AsyncGenerator<Uint8Array> {
  const pieces = source[Symbol.asyncIterator]();
  for (let next = await pieces.next(); !next.done; next = await pieces.next()) {
    if (isAscii(next.value)) {
      yield next.value;
      continue;
    }
    const first = next.value;
    const { start, bytes } = await peek({ [Symbol.asyncIterator]: () => pieces }, HEAD_BYTES);
    if (!new TextDecoder().decode(Buffer.concat([first, start]), { stream: true }).includes('\ufffd')) {
      throw new UndecodableText(`it declares the encoding "${declared}", but its text is UTF-8: declare "UTF-8"`);
    }
    yield first;
    return yield* bytes;
  }
}

/**
 * The bytes with no byte order mark, and UTF-16 turned into UTF-8, so that ASCII marks can be searched in them.
 * Nothing else is decoded here, so a bad byte gets only its own record rejected.
 */
export async function* utf8Of(source: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { start, bytes, close } = await peek(source, DECLARATION_BYTES);
  try {
    if (statedEncoding(start).startsWith('utf-16')) {
      for await (const text of textOf(bytes)) yield Buffer.from(text);
      return;
    }
    let mark = start.toString('latin1', 0, 3) === '\xef\xbb\xbf' ? 3 : 0;
    for await (const piece of bytes) {
      yield piece.subarray(mark);
      mark = 0;
    }
  } finally {
    await close();
  }
}
